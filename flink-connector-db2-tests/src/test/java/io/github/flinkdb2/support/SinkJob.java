// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.StatementBinder;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecution;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FileUtils;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * A real Flink job from one source subtask into a Db2Sink, steered by a test. It can be stopped and
 * started again, and always sees the same events: those that {@link FeedDecoder} lists.
 */
public final class SinkJob implements AutoCloseable {
    private static final Duration PATIENCE =
            Duration.ofSeconds(Integer.getInteger("test.patience", 120));

    private final Feed feed = new Feed();
    private final Db2SinkBuilder<Long> sink = Db2Sink.builder();
    private final Configuration flink = new Configuration();
    private final List<JobID> jobs = new ArrayList<>();
    private final Path directory;

    private ChangeDecoder<String> json = DebeziumJson.ofString();
    private Consumer<StreamExecutionEnvironment> extraJob = env -> {};
    private boolean hasStatements;
    private boolean withUid = true;
    private int parallelism = 1;
    private int readers;
    private CompletableFuture<JobResult> result;

    public SinkJob(TestDatabase db) {
        this(db.url(), db.username(), db.password());
    }

    public SinkJob(String url, String username, String password) {
        this();
        sink.setUrl(url).setUsername(username).setPassword(password);
    }

    /** For a sink that is given a data source. */
    public SinkJob() {
        try {
            directory = Files.createTempDirectory("sink-job");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sink.set(Db2SinkOptions.RETRY_BACKOFF, Duration.ofMillis(20));
        flink.set(PipelineOptions.GENERIC_TYPES, false);
        flink.set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(5));
        flink.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, directory.toUri().toString());
        flink.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
        flink.setString(
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION");
        checkpointEvery(Duration.ofMillis(200));
        allowRestarts(0);
    }

    /** Waits with the patience that a loaded machine needs. */
    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25));
    }

    // Settings, which take effect at the next start

    public SinkJob parallelism(int writers) {
        parallelism = writers;
        return this;
    }

    /**
     * Gives the sink a parallel input. Events go to its first subtask, or as {@link ViaReader}
     * says.
     */
    public SinkJob readers(int subtasks) {
        readers = subtasks;
        return this;
    }

    public SinkJob delivery(Delivery delivery) {
        set(
                Db2SinkOptions.COMMIT_PROTOCOL,
                delivery == Delivery.STAGED ? CommitProtocol.STAGED : CommitProtocol.XA);
        return delivery == Delivery.AT_LEAST_ONCE
                ? set(Db2SinkOptions.DELIVERY_GUARANTEE, DeliveryGuarantee.AT_LEAST_ONCE)
                : exactlyOnce();
    }

    public SinkJob exactlyOnce() {
        return sink(
                builder ->
                        builder.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                                .setTransactionalIdPrefix("job"));
    }

    public <V> SinkJob set(ConfigOption<V> option, V value) {
        return sink(builder -> builder.set(option, value));
    }

    public SinkJob sink(Consumer<Db2SinkBuilder<Long>> settings) {
        settings.accept(sink);
        return this;
    }

    /** Sets the decoder of String events. */
    public SinkJob json(ChangeDecoder<String> decoder) {
        json = decoder;
        return this;
    }

    /** Runs a statement for each event, in the place of the decoder. */
    public SinkJob statement(String sql, StatementBinder<Object> binder, int... keyParameters) {
        UUID feedId = feed.id;
        hasStatements = true;
        sink.addStatement(
                sql,
                position -> binder.parametersOf(Feed.of(feedId).get(position.intValue())),
                keyParameters);
        return this;
    }

    public <V> SinkJob flink(ConfigOption<V> option, V value) {
        flink.set(option, value);
        return this;
    }

    public SinkJob checkpointEvery(Duration interval) {
        flink.removeConfig(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS);
        return flink(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval);
    }

    /** Leaves every checkpoint to {@link #checkpoint}, apart from the final one. */
    public SinkJob manualCheckpoints() {
        set(Db2SinkOptions.TRANSACTION_TIMEOUT, Duration.ofDays(20));
        // The first periodic checkpoint may come as soon as the minimum pause is over.
        return checkpointEvery(Duration.ofDays(19))
                .flink(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ofDays(19));
    }

    public SinkJob withoutCheckpoints() {
        flink.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        return this;
    }

    public SinkJob allowRestarts(int restarts) {
        flink.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
        flink.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(10));
        return flink(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, restarts);
    }

    public SinkJob withoutUid() {
        withUid = false;
        return this;
    }

    /** Adds operators of the test's own to the job. */
    public SinkJob alongside(Consumer<StreamExecutionEnvironment> more) {
        extraJob = more;
        return this;
    }

    // Input

    public SinkJob send(Object... events) {
        return sendAll(Arrays.asList(events));
    }

    public SinkJob sendAll(Collection<?> events) {
        feed.add(events);
        return this;
    }

    public SinkJob endInput() {
        feed.end();
        return this;
    }

    /** Waits until the source has read all that was sent, so that the next barrier follows it. */
    public SinkJob awaitRead() {
        return awaitThat(() -> feed.read == feed.size());
    }

    /** Adds this job's source and sink to another job. */
    public void addTo(StreamExecutionEnvironment env, String uid) {
        if (!hasStatements) {
            sink.setDecoder(new FeedDecoder(feed, json));
        }
        DataStreamSink<Long> added =
                FeedStream.of(feed, env, uid + " feed", readers)
                        .sinkTo(sink.build())
                        .setParallelism(parallelism);
        if (withUid) {
            added.uid(uid);
        }
    }

    // Running

    public SinkJob start() {
        return restore(null);
    }

    /** Starts a new job, with a new id, from a savepoint or retained checkpoint. */
    public SinkJob restore(String path) {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(new Configuration(flink));
        addTo(env, "db2");
        extraJob.accept(env);
        JobGraph graph = env.getStreamGraph().getJobGraph();
        if (path != null) {
            graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(path));
        }
        feed.read = -1;
        jobs.add(graph.getJobID());
        Cluster.get().submitJob(graph).join();
        result = Cluster.get().requestJobResult(id());
        return this;
    }

    /** Starts a new job from the newest checkpoint that any earlier one has left. */
    public SinkJob restoreLatestCheckpoint() {
        try (Stream<Path> files =
                Files.find(directory, 3, (file, attributes) -> file.endsWith("_metadata"))) {
            return restore(
                    files.map(Path::getParent)
                            .filter(folder -> folder.getFileName().toString().startsWith("chk-"))
                            .max(
                                    Comparator.comparingLong(
                                            folder ->
                                                    Long.parseLong(
                                                            folder.getFileName()
                                                                    .toString()
                                                                    .substring(4))))
                            .orElseThrow()
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the events sent so far, and these, to their end. */
    public SinkJob run(Object... events) {
        return send(events).endInput().start().awaitSuccess();
    }

    /** Runs the events to the job's failure, and returns the sink's own exception. */
    public Db2SinkException runToFailure(Object... events) {
        return send(events).endInput().start().awaitFailure();
    }

    public SinkJob finish() {
        return endInput().awaitSuccess();
    }

    public SinkJob awaitSuccess() {
        outcome()
                .ifPresent(
                        failure -> {
                            throw new AssertionError("The job failed.", failure);
                        });
        return this;
    }

    public Db2SinkException awaitFailure() {
        Throwable failure =
                outcome().orElseThrow(() -> new AssertionError("The job did not fail."));
        return ExceptionUtils.findThrowable(failure, Db2SinkException.class)
                .orElseThrow(
                        () ->
                                new AssertionError(
                                        "The job failed, but not with the sink's own error.",
                                        failure));
    }

    /** Waits for a condition, and fails at once if the job does. */
    public SinkJob awaitThat(Callable<Boolean> condition) {
        eventually()
                .until(
                        () -> {
                            if (result.isDone()) {
                                awaitSuccess();
                            }
                            return condition.call();
                        });
        return this;
    }

    public boolean hasEnded() {
        return result.isDone();
    }

    private Optional<Throwable> outcome() {
        eventually().until(result::isDone);
        return result.join()
                .getSerializedThrowable()
                .map(thrown -> thrown.deserializeError(getClass().getClassLoader()));
    }

    public void cancel() {
        if (result != null && !result.isDone()) {
            Cluster.get().cancelJob(id());
            eventually().until(result::isDone);
        }
    }

    // Checkpoints and failures

    /** Completes a checkpoint that covers all events sent so far, and returns its path. */
    public String checkpoint() {
        return startCheckpoint().join();
    }

    public CompletableFuture<String> startCheckpoint() {
        awaitRead().awaitRunning();
        return Cluster.get().triggerCheckpoint(id());
    }

    public String savepoint() {
        awaitRunning();
        return Cluster.get()
                .triggerSavepoint(id(), directory.toString(), false, SavepointFormatType.CANONICAL)
                .join();
    }

    public String stopWithSavepoint(boolean drain) {
        awaitRunning();
        String path =
                Cluster.get()
                        .stopWithSavepoint(
                                id(), directory.toString(), drain, SavepointFormatType.CANONICAL)
                        .join();
        awaitSuccess();
        return path;
    }

    /** From now on barriers pass, so branches are prepared, but no checkpoint completes. */
    public SinkJob holdCheckpoints() {
        if (feed.checkpointsAllowed.isDone()) {
            feed.checkpointsAllowed = new CompletableFuture<>();
        }
        return this;
    }

    public SinkJob releaseCheckpoints() {
        feed.checkpointsAllowed.complete(null);
        return this;
    }

    /** While checkpoints are held, none with a higher id than this can complete. */
    public long lastCheckpointNotHeld() {
        return feed.lastCheckpointNotHeld;
    }

    /** The next checkpoints fail after their barriers have passed, with no restart. */
    public SinkJob declineCheckpoints(int count) {
        feed.checkpointsToDecline.addAndGet(count);
        return this;
    }

    public int checkpointsLeftToDecline() {
        return feed.checkpointsToDecline.get();
    }

    /** Fails the source, and waits for the restart. */
    public SinkJob crash() {
        int before = awaitRunning().restarts();
        feed.crashDue.set(true);
        feed.wake();
        return awaitThat(() -> restarts() > before && !feed.crashDue.get()).awaitRunning();
    }

    public SinkJob awaitRunning() {
        return awaitThat(
                () ->
                        executions()
                                .map(AccessExecution::getState)
                                .distinct()
                                .toList()
                                .equals(List.of(ExecutionState.RUNNING)));
    }

    /** How often the tasks that restarted most have restarted, since the last start. */
    public int restarts() {
        return executions().mapToInt(AccessExecution::getAttemptNumber).max().orElse(0);
    }

    public Stream<AccessExecution> executions() {
        List<AccessExecution> executions = new ArrayList<>();
        Cluster.get()
                .getExecutionGraph(id())
                .join()
                .getAllExecutionVertices()
                .forEach(vertex -> executions.add(vertex.getCurrentExecutionAttempt()));
        return executions.stream();
    }

    public long completedCheckpoints() {
        return Cluster.get()
                .getExecutionGraph(id())
                .join()
                .getCheckpointStatsSnapshot()
                .getCounts()
                .getNumberOfCompletedCheckpoints();
    }

    public int checkpointsInProgress() {
        return Cluster.get()
                .getExecutionGraph(id())
                .join()
                .getCheckpointStatsSnapshot()
                .getCounts()
                .getNumberOfInProgressCheckpoints();
    }

    /** The sum over all subtasks and attempts, by the end of a name: "SHOP.ORDERS.numUpserts". */
    public long metric(String name) {
        return RecordedMetrics.sum(id(), name);
    }

    public List<String> metricNames() {
        return RecordedMetrics.identifiers(id());
    }

    private JobID id() {
        return jobs.get(jobs.size() - 1);
    }

    @Override
    public void close() {
        releaseCheckpoints();
        cancel();
        jobs.forEach(RecordedMetrics::forget);
        feed.discard();
        FileUtils.deleteDirectoryQuietly(directory.toFile());
    }
}
