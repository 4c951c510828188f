// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecution;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs a {@link Pipeline} into the embedded database: exactly-once, and with checkpoints only when
 * asked.
 */
abstract class PipelineTestBase {
    private static final MiniCluster CLUSTER = startCluster();

    final EmbeddedDb2 db = EmbeddedDb2.inMemory();
    final Binlog binlog = new Binlog();
    final Pipeline pipeline = new Pipeline();
    final Configuration flink = new Configuration();

    @TempDir Path directory;
    private JobID job;
    private CompletableFuture<JobResult> result;

    private static MiniCluster startCluster() {
        Configuration options =
                new Configuration()
                        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                        .set(RestOptions.BIND_PORT, "0")
                        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                        .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
        options.setString("pekko.ask.timeout", "60 s");
        MiniCluster cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(options)
                                .setNumSlotsPerTaskManager(8)
                                .build());
        try {
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return cluster;
    }

    @BeforeEach
    void configure() {
        pipeline.sink.putAll(
                Map.of(
                        "url", db.url(),
                        "sink.delivery-guarantee", "exactly-once",
                        "sink.transactional-id-prefix", "cdc",
                        "sink.transaction-timeout", "20 d",
                        "sink.buffer-flush.max-rows", "10",
                        "sink.retry-backoff", "10 ms"));
        flink.set(PipelineOptions.GENERIC_TYPES, false)
                .set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(20))
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(19))
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, directory.toUri().toString())
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(
                        RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY,
                        Duration.ofMillis(10))
                .setString(
                        "execution.checkpointing.externalized-checkpoint-retention",
                        "RETAIN_ON_CANCELLATION");
        allowRestarts(0);
    }

    @AfterEach
    void stop() {
        cancel();
        binlog.close();
        db.close();
    }

    void allowRestarts(int restarts) {
        flink.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, restarts);
    }

    SourceTable table(String name, Schema schema) {
        return new SourceTable(binlog, name, schema);
    }

    JobGraph compose() {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(new Configuration(flink));
        pipeline.compose(env, binlog);
        return env.getStreamGraph().getJobGraph();
    }

    void start() {
        submit(compose());
    }

    /**
     * As after the loss of the JobManager, Flink CDC's coordinator goes back to the checkpoint too.
     */
    void resubmitFrom(String checkpoint) {
        cancel();
        JobGraph graph = compose();
        graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(checkpoint));
        submit(graph);
    }

    private void submit(JobGraph graph) {
        job = graph.getJobID();
        CLUSTER.submitJob(graph).join();
        result = CLUSTER.requestJobResult(job);
    }

    void cancel() {
        if (result != null && !result.isDone()) {
            CLUSTER.cancelJob(job);
            result.join();
        }
    }

    /** Runs what is in the log to its end. */
    void run() {
        binlog.end();
        start();
        result.join();
        assertNotFailed();
    }

    /** Returns the sink's own error. */
    String awaitFailure() {
        return awaitFailure(BadInputException.class);
    }

    String awaitFailure(Class<? extends Throwable> type) {
        Throwable failure =
                failure().orElseThrow(() -> new AssertionError("The job did not fail."));
        return ExceptionUtils.findThrowable(failure, type)
                .orElseThrow(
                        () -> new AssertionError("The job failed with another error.", failure))
                .getMessage();
    }

    String runToFailure() {
        binlog.end();
        start();
        return awaitFailure();
    }

    private Optional<Throwable> failure() {
        return result.orTimeout(2, TimeUnit.MINUTES)
                .join()
                .getSerializedThrowable()
                .map(thrown -> thrown.deserializeError(getClass().getClassLoader()));
    }

    private void assertNotFailed() {
        failure()
                .ifPresent(
                        failure -> {
                            throw new AssertionError("The job failed.", failure);
                        });
    }

    void awaitThat(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(Integer.getInteger("test.patience", 120)))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> {
                            if (result.isDone()) {
                                assertNotFailed();
                            }
                            return condition.call();
                        });
    }

    void awaitRead() {
        awaitThat(
                () ->
                        !executions().isEmpty()
                                && executions().stream()
                                        .allMatch(each -> each.getState() == ExecutionState.RUNNING)
                                && binlog.isRead());
    }

    /** Completes a checkpoint that covers the whole log, and returns its path. */
    String checkpoint() {
        awaitRead();
        return triggerCheckpoint().join();
    }

    CompletableFuture<String> triggerCheckpoint() {
        return CLUSTER.triggerCheckpoint(job);
    }

    /** How many subtasks have answered the checkpoint that is under way. */
    int acknowledgedSubtasks() {
        return CLUSTER
                .getExecutionGraph(job)
                .join()
                .getCheckpointStatsSnapshot()
                .getHistory()
                .getCheckpoints()
                .stream()
                .filter(checkpoint -> checkpoint.getStatus().isInProgress())
                .mapToInt(checkpoint -> checkpoint.getNumberOfAcknowledgedSubtasks())
                .sum();
    }

    /**
     * A savepoint prepares the open branches and commits none, so the gate holds the rows that
     * follow.
     */
    void prepareBranches() {
        awaitRead();
        triggerSavepoint().join();
    }

    CompletableFuture<String> triggerSavepoint() {
        return CLUSTER.triggerSavepoint(
                job, directory.toString(), false, SavepointFormatType.CANONICAL);
    }

    /** Flink CDC's coordinator keeps its newer schemas through this. */
    void crashTask() {
        awaitRead();
        int before = restarts();
        binlog.crashReader();
        awaitRestartAfter(before);
    }

    void awaitRestartAfter(int restarts) {
        awaitThat(() -> restarts() > restarts);
        awaitRead();
    }

    int restarts() {
        return executions().stream().mapToInt(AccessExecution::getAttemptNumber).max().orElse(0);
    }

    private List<AccessExecution> executions() {
        List<AccessExecution> executions = new ArrayList<>();
        CLUSTER.getExecutionGraph(job)
                .join()
                .getAllExecutionVertices()
                .forEach(vertex -> executions.add(vertex.getCurrentExecutionAttempt()));
        return executions;
    }

    /** Commits the whole log, including what waits in the gate. */
    void commitAll() {
        checkpoint();
        awaitThat(() -> db.inDoubt().isEmpty());
        checkpoint();
        awaitThat(() -> db.inDoubt().isEmpty());
    }

    List<String> columnsOf(String table) {
        String[] name = table.split("\\.");
        return db
                .query(
                        "SELECT COLNAME FROM SYSCAT.COLUMNS WHERE TABSCHEMA = '%s' AND TABNAME = '%s' ORDER BY COLNO"
                                .formatted(name[0], name[1]))
                .stream()
                .map(row -> (String) row.get(0))
                .toList();
    }

    void assertEqualToSource(SourceTable table) {
        assertEqualToSource(table.id.identifier().toUpperCase(Locale.ROOT), table);
    }

    void assertEqualToSource(String name, SourceTable table) {
        assertThat(columnsOf(name)).containsExactlyInAnyOrderElementsOf(table.columnsInDb2());
        assertThat(
                        db.query(
                                "SELECT "
                                        + String.join(", ", table.columnsInDb2())
                                        + " FROM "
                                        + name
                                        + " ORDER BY 1"))
                .isEqualTo(table.rows());
    }

    long statementsWith(String text) {
        return db.statements().stream().filter(sql -> sql.contains(text)).count();
    }
}
