// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.events.EventSource;
import io.github.flinkdb2.pipeline.replay.ReplayPlan;
import io.github.flinkdb2.pipeline.replay.ReplaySource;
import io.github.flinkdb2.pipeline.run.LocalRun;
import io.github.flinkdb2.pipeline.run.StateDirectory;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sends the pipeline's dead letters through the sink again, and removes those that succeed. */
final class ReplayCommand {
    /** A row that changes all the time would otherwise keep the command from ending. */
    private static final int MAX_ROUNDS = 5;

    private static final int LETTERS_NAMED = 20;

    private final SyncJob<?> job;
    private final Terminal terminal;

    ReplayCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    /** Returns whether no letter is left, and all rows are as the source last had them. */
    boolean run(boolean force) throws Exception {
        if (!(job.source() instanceof EventSource)) {
            throw new ConfigException(
                    "For MySQL, run db2-sync repair. It reads the rows as they are now, and so"
                            + " cannot write an old one.");
        }
        EventSource source = (EventSource) job.source();
        try (SinkInspector db2 = job.connectToDb2()) {
            ReplayPlan plan = new ReplayPlan(source, db2, force);
            if (plan.size() == 0) {
                terminal.print("This pipeline has no dead letters.");
                return true;
            }
            Optional<ReplaySource> events = plan.next();
            for (int round = 0; round < MAX_ROUNDS && events.isPresent(); round++) {
                try (StateDirectory state = StateDirectory.open(null)) {
                    new LocalRun(state, terminal, new CompletableFuture<>())
                            .run(job.replaying(events.get(), db2.deadLetters().removal()));
                }
                events = plan.next();
            }
            if (events.isPresent()) {
                terminal.print(
                        "Some replayed rows kept changing, so Db2 may now lack their last change."
                                + " Their next change in the source corrects that.");
            }
            Set<String> left = ReplayPlan.lettersOf(source, db2, false).keySet();
            left.stream()
                    .limit(LETTERS_NAMED)
                    .forEach(
                            origin ->
                                    terminal.print(
                                            origin
                                                    + ": "
                                                    + plan.kept()
                                                            .getOrDefault(
                                                                    origin,
                                                                    "It was refused again. Its"
                                                                            + " letter has the"
                                                                            + " error.")));
            terminal.print(
                    String.format(
                            Locale.ROOT,
                            "%,d replayed, %,d left.",
                            Math.max(0, plan.size() - left.size()),
                            left.size()));
            return left.isEmpty() && events.isEmpty();
        }
    }
}
