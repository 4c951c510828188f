// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.Internal;
import org.h2.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** An Xid that is compared by content, and that H2 can keep as the name of a transaction. */
@Internal
public final class XidValue implements Xid {

    private static final Pattern NAME =
            Pattern.compile("XID:(-?\\d+):(\\p{XDigit}*):(\\p{XDigit}*)");

    private final int formatId;
    private final String globalId;
    private final String qualifier;

    private XidValue(int formatId, String globalId, String qualifier) {
        this.formatId = formatId;
        this.globalId = globalId;
        this.qualifier = qualifier;
    }

    public static XidValue of(Xid xid) {
        return new XidValue(
                xid.getFormatId(),
                StringUtils.convertBytesToHex(xid.getGlobalTransactionId()),
                StringUtils.convertBytesToHex(xid.getBranchQualifier()));
    }

    public static Optional<XidValue> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int formatId = Integer.parseInt(parts.group(1));
        return Optional.of(new XidValue(formatId, parts.group(2), parts.group(3)));
    }

    boolean isValid() {
        return formatId != -1
                && !globalId.isEmpty()
                && globalId.length() <= 2 * MAXGTRIDSIZE
                && qualifier.length() <= 2 * MAXBQUALSIZE;
    }

    @Override
    public int getFormatId() {
        return formatId;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return StringUtils.convertHexToBytes(globalId);
    }

    @Override
    public byte[] getBranchQualifier() {
        return StringUtils.convertHexToBytes(qualifier);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof XidValue && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "XID:" + formatId + ":" + globalId + ":" + qualifier;
    }
}
