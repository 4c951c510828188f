// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.kafka.KafkaSyncSource;
import io.github.flinkdb2.pipeline.run.FailureMessage;
import io.github.flinkdb2.pipeline.run.PrometheusEndpoint;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The {@code db2-sync} command. */
@Internal
@Command(
        name = "db2-sync",
        customSynopsis = {
            "db2-sync [-v] [-Dkey=value]... [--state-dir DIR] [OPTIONS] FILE",
            "       db2-sync (check | status | verify | repair | replay | transactions) [OPTIONS]"
                    + " FILE"
        },
        description =
                "Copies changes from MySQL, Kafka or files into Db2, as a pipeline file"
                        + " describes.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Finished, or stopped by Ctrl-C with no transaction left in doubt.",
            "1:Failed: a bad event, a refused login or an unreachable server.",
            "2:A mistake on the command line or in the file.",
            "3:check or status found a problem, verify or repair left a difference, or replay left"
                    + " a letter."
        })
public final class Db2Sync implements Callable<Integer> {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISTAKE = 2;
    static final int FOUND_PROBLEMS = 3;

    private static final String FILE = "The pipeline file, in YAML.";
    private static final String TABLE =
            "Only the tables that match, such as shop.orders or shop.\\.*. It can be repeated.";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this text.")
    boolean help;

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Shows Flink's log and stack traces.")
    boolean verbose;

    @Option(
            names = "-D",
            paramLabel = "key=value",
            description = "Sets an option of Flink, such as execution.checkpointing.interval=1s.")
    Map<String, String> flinkOptions = new LinkedHashMap<>();

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Keeps checkpoints in this folder or URI, and resumes from the newest.")
    @Nullable String stateDir;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serves metrics for Prometheus there. The default host is 127.0.0.1.")
    @Nullable String metricsAddress;

    @Option(
            names = "--drain",
            description =
                    "Makes Ctrl-C drain the job, after which sink.commit-protocol can change.")
    boolean drain;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = FILE)
    @Nullable Path file;

    private final Terminal terminal;
    private final Map<String, String> environment;
    private final StopRequest stopRequest;

    /** Only what must clean up listens for Ctrl-C, so that it ends the other commands at once. */
    interface StopRequest {
        Future<?> listen();
    }

    Db2Sync(Terminal terminal, Map<String, String> environment, StopRequest stopRequest) {
        this.terminal = terminal;
        this.environment = environment;
        this.stopRequest = stopRequest;
    }

    public static void main(String[] arguments) {
        Terminal terminal =
                new Terminal(
                                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                                System.console() != null)
                        .withTimestamps(System.console() == null);
        System.exit(
                new Db2Sync(terminal, System.getenv(), StopSignals::firstInterrupt)
                        .execute(arguments));
    }

    int execute(String... arguments) {
        // Flink CDC upper-cases type names in the default locale, and fails in Turkish.
        Locale.setDefault(Locale.ROOT);
        return new CommandLine(this)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(
                        (mistake, unused) -> report(usageError(mistake.getMessage())))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(arguments);
    }

    private static ConfigException usageError(@Nullable String problem) {
        return new ConfigException(problem + ". See db2-sync --help.");
    }

    private int report(Exception failure) {
        boolean mistake = failure instanceof ConfigException;
        terminal.tell(
                "Error: " + (mistake ? failure.getMessage() : FailureMessage.describe(failure)));
        if (verbose) {
            terminal.tell(ExceptionUtils.stringifyException(failure));
        }
        return mistake ? MISTAKE : FAILED;
    }

    private SyncJob<?> read(Path path) {
        TerminalAppender.sendTo(terminal, verbose);
        try {
            return SyncJob.read(path, environment, Configuration.fromMap(flinkOptions));
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public Integer call() throws Exception {
        if (file == null) {
            throw usageError("Name a pipeline file, as in: db2-sync examples/quickstart.yaml");
        }
        if (metricsAddress != null) {
            flinkOptions.putAll(PrometheusEndpoint.optionsFor(metricsAddress));
        }
        new RunCommand(read(file), terminal).run(stateDir, drain, stopRequest);
        return OK;
    }

    @Command(
            description =
                    "Checks the source and Db2, and prints each route and the DDL that a run would"
                            + " start with. It changes none of your tables.")
    int check(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(
                            names = "--server",
                            description =
                                    "Proves instead, on scratch tables, that Db2 does all that the"
                                            + " sink relies on.")
                    boolean server,
            @Option(
                            names = "--schema",
                            paramLabel = "NAME",
                            description =
                                    "With --server: an existing schema for the scratch tables, in"
                                            + " place of a new one.")
                    @Nullable String schema,
            @Option(
                            names = "--time-limit",
                            paramLabel = "SECONDS",
                            description =
                                    "With --server: stops after this time. The default is 60.")
                    @Nullable Integer seconds)
            throws Exception {
        if (server) {
            return new ServerCheckCommand(read(path), schema, seconds, terminal).run(stopRequest)
                    ? OK
                    : FOUND_PROBLEMS;
        } else if (schema != null || seconds != null) {
            throw usageError("--schema and --time-limit need --server");
        }
        return new CheckCommand(read(path), terminal).run() ? OK : FOUND_PROBLEMS;
    }

    @Command(description = "Compares MySQL's tables with Db2's, value by value.")
    int verify(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(names = "--table", paramLabel = "PATTERN", description = TABLE)
                    @Nullable List<String> tables)
            throws Exception {
        return new VerifyCommand(read(path), chosen(tables), terminal).run() ? OK : FOUND_PROBLEMS;
    }

    @Command(
            description =
                    "Makes Db2's tables equal to MySQL's, whether or not the job is running. It"
                        + " writes only the rows that differ, and deletes those that only Db2 has.")
    int repair(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(names = "--table", paramLabel = "PATTERN", description = TABLE)
                    @Nullable List<String> tables)
            throws Exception {
        return new RepairCommand(read(path), chosen(tables), terminal).run() ? OK : FOUND_PROBLEMS;
    }

    private static TablePattern chosen(@Nullable List<String> patterns) {
        try {
            return TablePattern.parse(patterns == null ? "\\.*" : String.join(",", patterns));
        } catch (IllegalArgumentException e) {
            throw new ConfigException("--table: " + e.getMessage(), e);
        }
    }

    @Command(
            description =
                    "Shows each MySQL table's state, lag and last repair, or each Kafka partition's"
                            + " lag.")
    int status(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(names = "--json", description = "Prints JSON.") boolean json)
            throws Exception {
        SyncJob<?> job = read(path);
        boolean fine =
                job.source() instanceof KafkaSyncSource
                        ? new KafkaStatusCommand(job, (KafkaSyncSource) job.source(), terminal)
                                .run(json)
                        : new StatusCommand(job, terminal).run(json);
        return fine ? OK : FOUND_PROBLEMS;
    }

    @Command(
            description =
                    "Sends dead letters through the sink again, and removes those that succeed.")
    int replay(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(
                            names = "--force",
                            description =
                                    "Also sends those that may be older than their row in Db2.")
                    boolean force)
            throws Exception {
        return new ReplayCommand(read(path), terminal).run(force) ? OK : FOUND_PROBLEMS;
    }

    @Command(
            description =
                    "Lists this pipeline's transactions in doubt and its staged rows, or ends one"
                            + " entry.")
    int transactions(
            @Parameters(paramLabel = "FILE", description = FILE) Path path,
            @Option(names = "--commit", paramLabel = "ID", description = "Commits this one.")
                    @Nullable String commit,
            @Option(names = "--rollback", paramLabel = "ID", description = "Rolls this one back.")
                    @Nullable String rollback)
            throws Exception {
        if (commit != null && rollback != null) {
            throw new ConfigException("Give --commit or --rollback, not both.");
        }
        TransactionsCommand command = new TransactionsCommand(read(path), terminal);
        String id = commit != null ? commit : rollback;
        if (id == null) {
            command.list();
        } else {
            command.end(id, commit != null);
        }
        return OK;
    }
}
