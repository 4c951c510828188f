// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.error.Db2SinkException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.jspecify.annotations.Nullable;

/**
 * Detects a binlog connection that has gone silent. Flink CDC does not report a connection that
 * MySQL closed normally. The binlog client's reconnect is off, because after a reconnect within a
 * statement Debezium forgets which table the statement's remaining rows belong to.
 */
final class BinlogWatchdog {
    /** MySQL sends a heartbeat this often, and each one gives the split a new offset object. */
    static final Duration HEARTBEAT = Duration.ofMillis(500);

    private static final int LOOKS = 3;

    private final Duration timeout;
    private long lastLookNanos = System.nanoTime();
    private @Nullable BinlogOffset lastOffset;
    private int silentLooks;

    BinlogWatchdog(Duration timeout) {
        this.timeout = timeout;
    }

    /** Counts checks and not time, since a task under back pressure neither checks nor reads. */
    void lookIfDue(Supplier<List<MySqlSplit>> splits) {
        if (System.nanoTime() - lastLookNanos < timeout.toNanos() / LOOKS) {
            return;
        }
        lastLookNanos = System.nanoTime();
        BinlogOffset offset =
                splits.get().stream()
                        .filter(MySqlSplit::isBinlogSplit)
                        .map(MySqlSplit::asBinlogSplit)
                        .filter(split -> split.isCompletedSplit() && !split.isSuspended())
                        .map(MySqlBinlogSplit::getStartingOffset)
                        .findAny()
                        .orElse(null);
        silentLooks = offset != null && offset == lastOffset ? silentLooks + 1 : 0;
        lastOffset = offset;
        if (silentLooks >= LOOKS) {
            throw new Db2SinkException(
                    "MySQL's binlog connection has been silent for "
                            + timeout.toSeconds()
                            + " s. If the server is only slow, raise connect.timeout.");
        }
    }
}
