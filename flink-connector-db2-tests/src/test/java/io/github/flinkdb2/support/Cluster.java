// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** One Flink cluster on loopback for all tests of the JVM. */
public final class Cluster {
    private static MiniCluster cluster;

    private Cluster() {}

    public static synchronized MiniCluster get() {
        if (cluster == null) {
            Configuration options = new Configuration();
            options.set(RestOptions.BIND_ADDRESS, "127.0.0.1");
            options.set(RestOptions.BIND_PORT, "0");
            options.set(JobManagerOptions.BIND_HOST, "127.0.0.1");
            options.set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
            options.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(256));
            options.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(256));
            options.setString("pekko.ask.timeout", "60 s");
            options.setString(
                    "metrics.reporter.recorded.factory.class", RecordedMetrics.class.getName());
            cluster =
                    new MiniCluster(
                            new MiniClusterConfiguration.Builder()
                                    .setConfiguration(options)
                                    .setNumTaskManagers(1)
                                    .setNumSlotsPerTaskManager(24)
                                    .build());
            try {
                cluster.start();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
        return cluster;
    }
}
