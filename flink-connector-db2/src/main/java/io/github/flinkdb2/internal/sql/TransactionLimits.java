// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.Locale;
import java.util.OptionalLong;
import org.apache.flink.annotation.Internal;

/**
 * How much each of a sink's writers may put into a transaction before Db2 escalates its locks or
 * runs out of log. Half of each resource is left for other applications, and for what the sink
 * cannot see: indexes, parents' locks, cascades and triggers.
 */
@Internal
public final class TransactionLimits {
    public static final long UNLIMITED = Long.MAX_VALUE;
    public static final TransactionLimits NONE = new TransactionLimits(UNLIMITED, UNLIMITED);

    private static final int PAGE_BYTES = 4096;
    private static final int LOCK_BYTES = 256;
    private static final int MARGIN = 2;

    /** An update logs the old row and the new one, and reserves as much again for a rollback. */
    private static final int LOG_BYTES_PER_BYTE = 4;

    private final long rows;
    private final long bytes;

    private TransactionLimits(long rows, long bytes) {
        this.rows = rows;
        this.bytes = bytes;
    }

    /** For writers that commit each transaction before they begin the next. */
    public static TransactionLimits ofFlush(ServerSettings settings, int writers) {
        return new TransactionLimits(rowsOf(settings, writers), bytesOf(settings, writers));
    }

    /** For XA, where a writer fills one transaction while its last one is still prepared. */
    public static TransactionLimits ofCheckpoint(ServerSettings settings, int writers) {
        return ofFlush(settings, 2 * writers);
    }

    private static long rowsOf(ServerSettings settings, int transactions) {
        OptionalLong pages = settings.number("locklist");
        if (pages.isEmpty() || tunesLockList(settings)) {
            return UNLIMITED;
        }
        long list = pages.getAsLong() * PAGE_BYTES / LOCK_BYTES;
        long share = list * settings.number("maxlocks").orElse(100) / 100;
        return Math.max(Math.min(share, list / transactions) / MARGIN, 1);
    }

    /** Db2 may qualify the value, as "ON (Active)" or "ON (Inactive)". */
    private static boolean tunesLockList(ServerSettings settings) {
        String tuning = settings.value("self_tuning_mem").orElse("").toUpperCase(Locale.ROOT);
        return settings.isAutomatic("locklist")
                && tuning.startsWith("ON")
                && !tuning.contains("INACTIVE");
    }

    private static long bytesOf(ServerSettings settings, int transactions) {
        long file = settings.number("logfilsiz").orElse(0) * PAGE_BYTES;
        long primary = settings.number("logprimary").orElse(0);
        if (file <= 0 || primary <= 0) {
            return UNLIMITED;
        }
        // A logsecond of -1 makes the log infinite. The other two are off at 0.
        long secondary = settings.number("logsecond").orElse(0);
        long span = settings.number("num_log_span").orElse(0);
        long percent = settings.number("max_log").orElse(0);
        long log = secondary < 0 ? UNLIMITED : file * (primary + secondary) / transactions;
        log = span > 0 ? Math.min(log, file * span / transactions) : log;
        log = percent > 0 ? Math.min(log, file * primary * percent / 100) : log;
        return log == UNLIMITED ? UNLIMITED : Math.max(log / MARGIN / LOG_BYTES_PER_BYTE, 1);
    }

    /** The rows that the lock list allows, or {@link #UNLIMITED} if it grows or is unknown. */
    public long rows() {
        return rows;
    }

    /**
     * The bytes of rows that the log allows, or {@link #UNLIMITED} if it is infinite or unknown.
     */
    public long bytes() {
        return bytes;
    }

    public boolean isReachedBy(long rowCount, long rowBytes) {
        return rowCount >= rows || rowBytes >= bytes;
    }
}
