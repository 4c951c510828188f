// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.junit5.MiniClusterExtension;

/** A cluster on loopback, on which a test class's jobs run. */
final class LocalFlink {
    private LocalFlink() {}

    static MiniClusterExtension cluster() {
        Configuration loopback =
                new Configuration()
                        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                        .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
        return new MiniClusterExtension(
                new MiniClusterResourceConfiguration.Builder()
                        .setConfiguration(loopback)
                        .setNumberSlotsPerTaskManager(4)
                        .build());
    }
}
