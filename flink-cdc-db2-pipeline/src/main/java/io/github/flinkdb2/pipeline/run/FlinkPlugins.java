// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import io.github.flinkdb2.pipeline.config.ConfigException;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Flink's file systems and metric reporters, from the class path and from FLINK_PLUGINS_DIR. */
@Internal
public final class FlinkPlugins {
    private static final PluginManager MANAGER =
            PluginUtils.createPluginManagerFromRootFolder(new Configuration());

    private FlinkPlugins() {}

    static PluginManager manager() {
        return MANAGER;
    }

    /** Flink would only log that it cannot start a reporter, and run without it. */
    public static void start(Configuration options) {
        FileSystem.initialize(options, MANAGER);
        Set<String> reporters = new TreeSet<>();
        ServiceLoader.load(MetricReporterFactory.class)
                .forEach(factory -> reporters.add(factory.getClass().getName()));
        MANAGER.load(MetricReporterFactory.class)
                .forEachRemaining(factory -> reporters.add(factory.getClass().getName()));
        options.toMap()
                .forEach(
                        (key, value) -> {
                            if (key.matches("metrics\\.reporter\\.[^.]+\\.factory\\.class")
                                    && !reporters.contains(value)) {
                                throw new ConfigException(
                                        key
                                                + ": There is no reporter "
                                                + value
                                                + ". Correct the name, or put its jar in a folder"
                                                + " under plugins.");
                            }
                        });
        PrometheusEndpoint.checkFree(options);
    }
}
