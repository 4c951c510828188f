// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.internal.sql.XaErrors;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Runs every probe on scratch tables, reports each, and removes the tables. Use it once. */
@Internal
public final class ServerCheck {
    /** A call that is cut off may still take effect, so a stop first lets it end by itself. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private static final String CREATING_SCHEMA = "Creating the scratch schema";

    private final SinkConfig config;
    private final ScratchSpace scratch;
    private final Consumer<String> out;
    private final BooleanSupplier interrupted;
    private final Duration timeLimit;
    private final long start = System.nanoTime();
    private final Object watching = new Object();
    private boolean probing = true;
    private long lastRunning = start;
    private int passed;
    private int failed;
    private int undecided;

    /**
     * @param schema an existing schema for the tables, or null for a new one
     * @param interrupted is asked from several threads
     * @param out takes each line of the report
     */
    public ServerCheck(
            SinkConfig config,
            @Nullable String schema,
            Duration timeLimit,
            BooleanSupplier interrupted,
            Consumer<String> out) {
        this.config = config;
        this.interrupted = interrupted;
        this.timeLimit = timeLimit;
        this.out = out;
        this.scratch =
                new ScratchSpace(
                        config,
                        schema == null ? null : TableName.checkName(schema),
                        this::isStopped);
    }

    /** Returns whether all probes ran, none failed, and nothing is left in Db2. */
    public boolean run() {
        List<ServerProbe> probes =
                Stream.of(
                                RowProbes.all(),
                                DdlProbes.all(),
                                BookkeepingProbes.all(),
                                TypeProbes.all(),
                                BatchProbes.all(),
                                FormProbes.all(),
                                LockProbes.all(),
                                StagingProbes.all(),
                                ColumnProbes.all(config),
                                config.stagesRows()
                                        ? List.<ServerProbe>of()
                                        : XaProbes.all(this::timeLeft))
                        .flatMap(List::stream)
                        .collect(Collectors.toList());
        ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
        Future<?> watch =
                watchdog.scheduleWithFixedDelay(
                        this::abortIfOverdue, 0, 100, TimeUnit.MILLISECONDS);
        int ran = 0;
        List<String> left;
        try {
            boolean ready = setUp();
            while (ready && ran < probes.size() && !isStopped() && run(probes.get(ran))) {
                ran++;
            }
        } finally {
            synchronized (watching) {
                probing = false;
            }
            watch.cancel(false);
            watchdog.shutdown();
            left = scratch.remove();
        }
        boolean complete = ran == probes.size();
        summarize(ran, probes.size() - ran, left);
        return complete && failed == 0 && left.isEmpty();
    }

    private boolean setUp() {
        String action = "Connecting to Db2";
        String problem;
        try {
            ServerFacts.report(scratch.db2, out);
            out.accept("Scratch tables: " + scratch.schema + "." + scratch.id + "_*");
            out.accept("");
            action = CREATING_SCHEMA;
            scratch.createSchema();
            return true;
        } catch (SQLException e) {
            SqlFailure failure = SqlFailure.of(e);
            problem = action + " failed. " + failure.describe();
            if (action.equals(CREATING_SCHEMA) && !failure.isRetryable()) {
                problem +=
                        " Creating a schema needs DBADM. Without it, give --schema with a schema in"
                                + " which this user may create tables.";
            }
        } catch (Db2SinkException e) {
            problem = String.valueOf(e.getMessage());
        }
        if (!isStopped()) {
            failed++;
            report("FAILED", problem);
        }
        return false;
    }

    /** Returns false if a stop has cut the probe short, so that it has no result. */
    private boolean run(ServerProbe probe) {
        String problem = null;
        String open = null;
        try {
            probe.proof.run(scratch);
        } catch (ServerProbe.Undecided e) {
            open = e.getMessage();
        } catch (SQLException e) {
            problem = SqlFailure.of(e).cause();
        } catch (XAException e) {
            problem = SqlFailure.of(XaErrors.toSql(e)).cause();
        } catch (Db2SinkException | BadRowException e) {
            problem = e.getMessage();
        } catch (RuntimeException e) {
            problem = e.toString();
        }
        if (problem != null && isStopped()) {
            return false;
        }
        scratch.endProbe();
        List<String> notes = scratch.takeNotes();
        String text = probe.claim + (notes.isEmpty() ? "" : " (" + String.join("; ", notes) + ")");
        if (problem != null) {
            failed++;
            report("FAILED", text + ". " + problem);
            // The failure may have broken a connection, which must not fail the next probe too.
            scratch.db2.connection().disconnect();
            scratch.db2.xaConnection().disconnect();
        } else if (open != null) {
            undecided++;
            report("unknown", text + ". " + open);
        } else {
            passed++;
            report("ok", text);
        }
        return true;
    }

    private void summarize(int ran, int notRun, List<String> left) {
        left.forEach(each -> report("FAILED", "Cleaning up. " + each));
        out.accept("");
        if (notRun > 0 && interrupted.getAsBoolean()) {
            out.accept("Interrupted after " + ran + " checks.");
        } else if (notRun > 0 && timeLeft().isNegative()) {
            out.accept(
                    "The time limit of "
                            + timeLimit.toSeconds()
                            + " s was reached. Raise it with --time-limit.");
        }
        out.accept(
                String.format(
                        Locale.ROOT,
                        "%d passed, %d failed, %d unknown, %d not run, in %d s. %s",
                        passed,
                        failed,
                        undecided,
                        notRun,
                        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
                        left.isEmpty()
                                ? "Nothing is left in Db2."
                                : "Something is left in Db2: see above."));
    }

    private void report(String label, String text) {
        out.accept(String.format(Locale.ROOT, "%-8s%s", label, text.replaceAll("\\R", " ")));
    }

    private Duration timeLeft() {
        return timeLimit.minusNanos(System.nanoTime() - start);
    }

    private boolean isStopped() {
        return interrupted.getAsBoolean() || timeLeft().isNegative();
    }

    private void abortIfOverdue() {
        synchronized (watching) {
            if (!isStopped()) {
                lastRunning = System.nanoTime();
            } else if (probing && System.nanoTime() - lastRunning > GRACE.toNanos()) {
                scratch.abort();
            }
        }
    }
}
