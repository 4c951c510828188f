// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.internal.sql.TransactionLimits.UNLIMITED;

import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.internal.sql.TransactionLimits;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.util.TimeUtils;

/** Says how many rows Db2's lock list and log allow in a flush, or under XA in a checkpoint. */
final class CapacityCheck {
    private static final String SUBJECT = "Db2 lock list and log: ";

    /** The size that is assumed for a row, with its log record's header and its index entry. */
    private static final int ROW_BYTES = 300;

    /** An initial copy can be this fast, so less room than this deserves a warning. */
    private static final int COPY_ROWS_PER_SECOND = 50_000;

    private CapacityCheck() {}

    static CheckResult of(ServerSettings settings, boolean xa, Configuration flink) {
        if (settings.whyUnknown().isPresent()) {
            return CheckResult.warning(
                    SUBJECT
                            + "their sizes are unknown, so a large transaction may cause lock"
                            + " escalation or fill the log. Grant SELECT on SYSIBMADM.DBCFG. "
                            + settings.whyUnknown().get());
        }
        int writers = Math.max(flink.get(CoreOptions.DEFAULT_PARALLELISM), 1);
        TransactionLimits limits =
                xa
                        ? TransactionLimits.ofCheckpoint(settings, writers)
                        : TransactionLimits.ofFlush(settings, writers);
        long locks = limits.rows();
        long log =
                limits.bytes() == UNLIMITED ? UNLIMITED : Math.max(limits.bytes() / ROW_BYTES, 1);
        long rows = Math.min(locks, log);
        if (rows == UNLIMITED) {
            return CheckResult.ok(SUBJECT + "the list tunes itself, and the log is infinite");
        }
        String reasons = reasons(settings, locks, log);
        if (!xa) {
            return CheckResult.ok(
                    SUBJECT
                            + "the sink keeps each flush within "
                            + count(rows)
                            + " rows. "
                            + reasons);
        }
        long total = rows * writers;
        Duration interval = flink.get(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        long perSecond = (long) (total * 1000.0 / Math.max(interval.toMillis(), 1));
        String text =
                String.format(
                        "%sa checkpoint may hold %s rows at parallelism %s, which is %s rows a"
                                + " second with a checkpoint every %s. %s",
                        SUBJECT,
                        count(total),
                        writers,
                        count(perSecond),
                        TimeUtils.formatWithHighestUnit(interval),
                        reasons);
        if (perSecond >= COPY_ROWS_PER_SECOND) {
            return CheckResult.ok(text);
        }
        return CheckResult.warning(
                text
                        + " An initial copy can be faster. Lower execution.checkpointing.interval,"
                        + " set sink.commit-protocol to staged, or "
                        + (locks <= log
                                ? "raise locklist and maxlocks to avoid lock escalation."
                                : "raise logfilsiz and logsecond to avoid a full log."));
    }

    private static String reasons(ServerSettings settings, long locks, long log) {
        String ofLocks =
                locks == UNLIMITED
                        ? "The lock list tunes itself."
                        : String.format(
                                "The lock list (%s) allows each writer %s rows.",
                                values(settings, "locklist", "maxlocks"), count(locks));
        String ofLog =
                log == UNLIMITED
                        ? "The log is infinite."
                        : String.format(
                                "The log (%s) allows each writer %s rows of %s bytes.",
                                values(
                                        settings,
                                        "logfilsiz",
                                        "logprimary",
                                        "logsecond",
                                        "max_log",
                                        "num_log_span"),
                                count(log),
                                ROW_BYTES);
        return ofLocks + " " + ofLog;
    }

    /** Leaves out the parameters that are off. */
    private static String values(ServerSettings settings, String... names) {
        return Stream.of(names)
                .filter(name -> settings.number(name).orElse(0) != 0)
                .map(name -> name + " " + settings.number(name).getAsLong())
                .collect(Collectors.joining(", "));
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
