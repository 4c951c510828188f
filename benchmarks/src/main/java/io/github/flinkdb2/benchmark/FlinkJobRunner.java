// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.OrderWorkload.PRELOADED;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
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
import org.apache.flink.types.RowKind;

/** A Flink cluster on loopback, and the one job that every sink is measured in. */
final class FlinkJobRunner implements AutoCloseable {
    /** Adds the sink that is to be measured to the job. */
    interface SinkSetup {
        void attachToRows(DataStream<RowData> changes, Trial trial);

        void attachToEvents(DataStream<byte[]> events, Trial trial);
    }

    static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(4);
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final MiniCluster cluster;

    FlinkJobRunner() throws Exception {
        cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(onLoopback())
                                .setNumSlotsPerTaskManager(2)
                                .build());
        cluster.start();
    }

    static Configuration onLoopback() {
        Configuration options = new Configuration();
        options.set(RestOptions.BIND_ADDRESS, ServerProcess.LOOPBACK);
        options.set(RestOptions.BIND_PORT, "0");
        options.set(JobManagerOptions.BIND_HOST, ServerProcess.LOOPBACK);
        options.set(TaskManagerOptions.BIND_HOST, ServerProcess.LOOPBACK);
        return options;
    }

    Contender contender(SinkSetup sink) {
        return (trial, length) -> {
            OrderWorkload workload = trial.workload;
            if (workload.kind == OrderWorkload.Kind.JSON) {
                DebeziumEvents events = new DebeziumEvents(true);
                WorkloadFeed<byte[]> feed =
                        new WorkloadFeed<>(
                                trial,
                                length,
                                (key, out) -> out.accept(events.update(key, PRELOADED)),
                                (change, out) ->
                                        out.accept(
                                                events.update(
                                                        workload.key(change),
                                                        workload.revision(change))));
                return run(
                        trial,
                        feed,
                        PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                        sink::attachToEvents);
            }
            WorkloadFeed<RowData> feed =
                    new WorkloadFeed<>(
                            trial,
                            length,
                            (key, out) -> out.accept(workload.row(RowKind.INSERT, key, PRELOADED)),
                            workload::emit);
            return run(trial, feed, InternalTypeInfo.of(Orders.ROW_TYPE), sink::attachToRows);
        };
    }

    private <T> Measurement run(
            Trial trial,
            WorkloadFeed<T> feed,
            TypeInformation<T> type,
            BiConsumer<DataStream<T>, Trial> sink)
            throws Exception {
        Configuration options = new Configuration();
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
        env.setParallelism(trial.workload.parallelism())
                .enableCheckpointing(CHECKPOINT_INTERVAL.toMillis());
        WorkloadSource<T> source = new WorkloadSource<>(feed);
        sink.accept(
                env.fromSource(source, WatermarkStrategy.noWatermarks(), "Changes", type), trial);
        JobGraph job = env.getStreamGraph().getJobGraph();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> result = cluster.requestJobResult(job.getJobID());

        // A checkpoint commits the warm-up rows, so each sink is connected when the clock starts.
        awaitUnlessEnded(result, () -> feed.hasSentWarmUpRows() && tryCheckpoint(job));
        awaitUnlessEnded(result, trial.tables::hasWarmUpRows);

        Stopwatch stopwatch = new Stopwatch(trial.database);
        feed.release();
        result.get().toJobExecutionResult(getClass().getClassLoader());
        source.forgetFeed();
        return stopwatch.stop(() -> trial.expected.apply(feed.ends()));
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
