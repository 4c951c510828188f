// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Changes bound text as Db2 does without an error, in a database that is set up for it. */
@Internal
public final class StoredText {
    private static final int UTF_8 = 1208;
    private static final int SUBSTITUTE = 0x1A;

    private final boolean emptyIsNull;
    private final @Nullable CharsetEncoder encoder;

    public StoredText(DatabaseConfig config) {
        long codePage = config.number("codepage");
        emptyIsNull = config.value("varchar2_compat").equals("ON");
        encoder = codePage == UTF_8 ? null : Charset.forName("cp" + codePage).newEncoder();
    }

    public @Nullable Object[] of(@Nullable Object[] row) {
        if (encoder == null && !emptyIsNull) {
            return row;
        }
        @Nullable Object[] stored = row.clone();
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            stored[i] = value instanceof String ? textOf((String) value) : value;
        }
        return stored;
    }

    private @Nullable String textOf(String text) {
        if (text.isEmpty() && emptyIsNull) {
            return null;
        }
        StringBuilder stored = new StringBuilder();
        text.codePoints()
                .map(each -> canStore(each) ? each : SUBSTITUTE)
                .forEach(stored::appendCodePoint);
        return stored.toString();
    }

    private boolean canStore(int character) {
        return encoder == null || encoder.canEncode(Character.toString(character));
    }
}
