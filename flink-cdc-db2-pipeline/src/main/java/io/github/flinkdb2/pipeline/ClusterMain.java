// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.config.YamlSection;
import java.nio.file.Path;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The entry point of the shaded jar: {@code flink run flink-cdc-db2-pipeline.jar FILE.yaml}. */
@Internal
public final class ClusterMain {

    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 1) {
            throw new ConfigException(
                    "Usage: flink run [OPTIONS] flink-cdc-db2-pipeline.jar FILE.yaml");
        }
        ReadableConfig given =
                StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration();
        Configuration cluster = Configuration.fromMap(given.toMap());
        Path file = Path.of(arguments[0]);
        YamlSection pipeline = PipelineFile.read(file, System.getenv()).section("pipeline");
        // A cluster always configures a parallelism, which must not override the file's.
        if (pipeline.get("parallelism").isPresent()) {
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
