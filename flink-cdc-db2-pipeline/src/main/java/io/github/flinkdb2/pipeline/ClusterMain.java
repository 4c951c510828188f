// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import java.nio.file.Path;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The entry point of the shaded jar: {@code flink run flink-cdc-db2-pipeline.jar FILE.yaml}. */
@Internal
public final class ClusterMain {

    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 1) {
            throw new ConfigException(
                    "Usage: flink run [OPTIONS] flink-cdc-db2-pipeline.jar FILE.yaml");
        }
        Configuration cluster =
                Configuration.fromMap(
                        StreamExecutionEnvironment.getExecutionEnvironment()
                                .getConfiguration()
                                .toMap());
        Path file = Path.of(arguments[0]);
        // A cluster always configures a parallelism, which must not override the file's.
        if (PipelineFile.read(file, System.getenv())
                .section("pipeline")
                .get("parallelism")
                .isPresent()) {
            cluster.removeConfig(CoreOptions.DEFAULT_PARALLELISM);
        }
        SyncJob<?> job = SyncJob.read(file, System.getenv(), cluster);
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.getExecutionEnvironment(job.flinkOptions());
        job.addTo(env);
        env.execute();
    }

    private ClusterMain() {}
}
