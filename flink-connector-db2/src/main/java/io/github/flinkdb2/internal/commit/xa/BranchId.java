// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.internal.commit.UncommittedWork;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The Xid of one of the sink's branches. It depends on neither the Flink job id nor the clock.
 *
 * <p>The global part holds a version byte, the attempt (16 bytes), the sequence (8), the subtask
 * (4) and the checkpoint after which the branch began (8). The qualifier is the prefix in UTF-8.
 */
@Internal
public final class BranchId implements Xid, UncommittedWork {
    public static final int MAX_PREFIX_BYTES = MAXBQUALSIZE;

    /** "FDB2" in ASCII. */
    private static final int FORMAT_ID = 0x46444232;

    private static final byte VERSION_1 = 1;
    private static final int GLOBAL_BYTES = 37;

    private final String prefix;
    private final int subtask;
    private final UUID attempt;
    private final long sequence;
    private final long begunAfterCheckpoint;

    public BranchId(
            String prefix, int subtask, UUID attempt, long sequence, long begunAfterCheckpoint) {
        this.prefix = prefix;
        this.subtask = subtask;
        this.attempt = attempt;
        this.sequence = sequence;
        this.begunAfterCheckpoint = begunAfterCheckpoint;
    }

    /** Reads an Xid, which may be any application's. */
    public static Optional<BranchId> decode(Xid xid) {
        return xid.getFormatId() == FORMAT_ID
                ? decode(xid.getGlobalTransactionId(), xid.getBranchQualifier())
                : Optional.empty();
    }

    static Optional<BranchId> decode(byte[] globalPart, byte[] qualifier) {
        ByteBuffer global = ByteBuffer.wrap(globalPart);
        if (global.remaining() != GLOBAL_BYTES || global.get() != VERSION_1) {
            return Optional.empty();
        }
        UUID attempt = new UUID(global.getLong(), global.getLong());
        long sequence = global.getLong();
        String prefix = new String(qualifier, StandardCharsets.UTF_8);
        int subtask = global.getInt();
        return Optional.of(new BranchId(prefix, subtask, attempt, sequence, global.getLong()));
    }

    public String prefix() {
        return prefix;
    }

    @Override
    public int subtask() {
        return subtask;
    }

    @Override
    public UUID attempt() {
        return attempt;
    }

    /** Counts the attempt's branches, from 1. */
    public long sequence() {
        return sequence;
    }

    @Override
    public long begunAfterCheckpoint() {
        return begunAfterCheckpoint;
    }

    @Override
    public int getFormatId() {
        return FORMAT_ID;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return ByteBuffer.allocate(GLOBAL_BYTES)
                .put(VERSION_1)
                .putLong(attempt.getMostSignificantBits())
                .putLong(attempt.getLeastSignificantBits())
                .putLong(sequence)
                .putInt(subtask)
                .putLong(begunAfterCheckpoint)
                .array();
    }

    @Override
    public byte[] getBranchQualifier() {
        return prefix.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BranchId
                && prefix.equals(((BranchId) other).prefix)
                && Arrays.equals(
                        getGlobalTransactionId(), ((BranchId) other).getGlobalTransactionId());
    }

    @Override
    public int hashCode() {
        return Objects.hash(attempt, sequence);
    }

    @Override
    public String toString() {
        return prefix + "/" + subtask + "/" + attempt + "/" + sequence;
    }
}
