// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** A Flink cluster on loopback, and the one job that every sink is measured in. */
final class FlinkJobRunner implements AutoCloseable {
    /** Adds the sink that is to be measured to the job. */
    interface SinkSetup {
        void attach(DataStream<RowData> changes, Trial trial);
    }

    static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final MiniCluster cluster;

    FlinkJobRunner() throws Exception {
        Configuration options = new Configuration();
        options.set(RestOptions.BIND_ADDRESS, ServerProcess.LOOPBACK);
        options.set(RestOptions.BIND_PORT, "0");
        options.set(JobManagerOptions.BIND_HOST, ServerProcess.LOOPBACK);
        options.set(TaskManagerOptions.BIND_HOST, ServerProcess.LOOPBACK);
        cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(options)
                                .setNumSlotsPerTaskManager(2)
                                .build());
        cluster.start();
    }

    /** Sends rows that were made before the clock started. */
    Contender contender(SinkSetup sink) {
        return repeating(sink, Duration.ZERO);
    }

    /** Sends those rows again and again until the given time has passed. */
    Contender repeating(SinkSetup sink, Duration atLeast) {
        return trial -> {
            OrderWorkload workload = trial.workload;
            List<RowData> rows =
                    IntStream.range(0, workload.size()).mapToObj(workload::row).toList();
            return run(trial, sink, rows::get, atLeast);
        };
    }

    /** Makes each row as it is sent, so that the workload's rows do not fill the heap. */
    Contender streaming(SinkSetup sink) {
        return trial -> run(trial, sink, trial.workload::row, Duration.ZERO);
    }

    private Measurement run(
            Trial trial, SinkSetup sink, IntFunction<RowData> rows, Duration atLeast)
            throws Exception {
        WorkloadFeed feed = new WorkloadFeed(trial.workload, rows, atLeast);
        Configuration options = new Configuration();
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
        env.setParallelism(1).enableCheckpointing(CHECKPOINT_INTERVAL.toMillis());
        sink.attach(
                env.fromSource(
                        WorkloadSource.of(feed),
                        WatermarkStrategy.noWatermarks(),
                        "Changes",
                        InternalTypeInfo.of(Orders.ROW_TYPE)),
                trial);
        JobGraph job = env.getStreamGraph().getJobGraph();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> result = cluster.requestJobResult(job.getJobID());

        // A checkpoint commits the warm-up rows, so each sink is connected when the clock starts.
        awaitUnlessEnded(result, () -> feed.hasSentWarmUpRows() && tryCheckpoint(job));
        awaitUnlessEnded(result, trial.tables::hasWarmUpRows);

        Stopwatch stopwatch = new Stopwatch(trial.database);
        feed.release();
        result.get().toJobExecutionResult(getClass().getClassLoader());
        return stopwatch.stop(feed.sent());
    }

    private static void awaitUnlessEnded(
            CompletableFuture<JobResult> job, Callable<Boolean> condition) {
        await().atMost(START_LIMIT)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> job.isDone() || condition.call());
    }

    private boolean tryCheckpoint(JobGraph job) throws Exception {
        return cluster.triggerCheckpoint(job.getJobID())
                .handle((path, failure) -> failure == null)
                .get();
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
