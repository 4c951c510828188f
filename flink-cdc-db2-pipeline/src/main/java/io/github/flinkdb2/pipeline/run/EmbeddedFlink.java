// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rpc.RpcUtils;
import org.apache.flink.runtime.scheduler.exceptionhistory.RootExceptionHistoryEntry;

/** A Flink cluster inside this process, reachable from this machine only. */
final class EmbeddedFlink extends MiniCluster {
    private static final String LOOPBACK = "127.0.0.1";

    EmbeddedFlink(Configuration options, int slots) {
        super(
                new MiniClusterConfiguration.Builder()
                        .setConfiguration(withDefaults(options, slots))
                        .setPluginManager(FlinkPlugins.manager())
                        .setCommonBindAddress(LOOPBACK)
                        .setNumSlotsPerTaskManager(slots)
                        .build());
    }

    private static Configuration withDefaults(Configuration options, int slots) {
        // A shuffle needs a few buffers of 32 KiB for each pair of subtasks.
        MemorySize network = MemorySize.ofMebiBytes(64 + (long) slots * slots / 4);
        Configuration cluster = new Configuration();
        cluster.set(RestOptions.ADDRESS, LOOPBACK);
        cluster.set(RestOptions.BIND_ADDRESS, LOOPBACK);
        cluster.set(
                RestOptions.BIND_PORT, options.getOptional(RestOptions.PORT).orElse(0).toString());
        cluster.set(JobManagerOptions.BIND_HOST, LOOPBACK);
        cluster.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        cluster.set(TaskManagerOptions.HOST, LOOPBACK);
        cluster.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
        cluster.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
        cluster.addAll(options);
        return cluster;
    }

    /** The job's latest failures, oldest first. Only the dispatcher knows the recovered ones. */
    Iterable<RootExceptionHistoryEntry> failures(JobID job)
            throws ExecutionException, InterruptedException {
        return getDispatcherGatewayFuture()
                .thenCompose(
                        dispatcher ->
                                dispatcher.requestExecutionGraphInfo(job, RpcUtils.INF_TIMEOUT))
                .get()
                .getExceptionHistory();
    }
}
