// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.server.ServerCheck;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Runs the server check with a pipeline's connection. It never contacts the source. */
final class ServerCheckCommand {
    private static final int DEFAULT_SECONDS = 60;

    private final SyncJob<?> job;
    private final @Nullable String schema;
    private final Duration timeLimit;
    private final Terminal terminal;

    ServerCheckCommand(
            SyncJob<?> job, @Nullable String schema, @Nullable Integer seconds, Terminal terminal) {
        if (seconds != null && seconds < 1) {
            throw new ConfigException("--time-limit: Give at least 1 second.");
        }
        this.job = job;
        this.schema = schema == null ? null : schemaOf(schema);
        this.timeLimit = Duration.ofSeconds(seconds == null ? DEFAULT_SECONDS : seconds);
        this.terminal = terminal;
    }

    /** As in SQL, a name keeps its case only in double quotes. */
    private static String schemaOf(String given) {
        String name =
                given.matches("\".*\"")
                        ? given.substring(1, given.length() - 1)
                        : given.toUpperCase(Locale.ROOT);
        try {
            return TableName.checkName(name);
        } catch (BadInputException e) {
            throw new ConfigException("--schema: Give a name of 1 to 128 bytes.", e);
        }
    }

    boolean run(Db2Sync.StopRequest stopRequest) {
        Future<?> stop = stopRequest.listen();
        return new ServerCheck(job.sinkConfig(), schema, timeLimit, stop::isDone, terminal::print)
                .run();
    }
}
