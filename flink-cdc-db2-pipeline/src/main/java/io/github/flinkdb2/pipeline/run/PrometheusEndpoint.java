// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.pipeline.config.ConfigException;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.prometheus.AbstractPrometheusReporter;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.jspecify.annotations.Nullable;

/** Flink's Prometheus reporter on an address of the user's choice. Flink's own listens on all. */
@Internal
public final class PrometheusEndpoint extends AbstractPrometheusReporter {
    private static final String PREFIX = "metrics.reporter.db2-sync-prometheus.";
    private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");

    private @Nullable HTTPServer server;

    /** Found by Flink through its service file. */
    public static final class EndpointFactory implements MetricReporterFactory {
        @Override
        public MetricReporter createMetricReporter(Properties properties) {
            return new PrometheusEndpoint();
        }
    }

    public static Map<String, String> optionsFor(String address) {
        return Map.of(
                PREFIX + "factory.class",
                EndpointFactory.class.getName(),
                PREFIX + "address",
                address,
                PREFIX + "filterLabelValueCharacters",
                "false");
    }

    static void checkFree(Configuration options) {
        String address = options.toMap().get(PREFIX + "address");
        if (address != null) {
            try (ServerSocket socket = new ServerSocket()) {
                socket.bind(parse(address));
            } catch (IOException | IllegalArgumentException e) {
                throw new ConfigException(
                        "--metrics: Cannot listen on "
                                + address
                                + ". Give a free PORT or HOST:PORT. "
                                + e.getMessage(),
                        e);
            }
        }
    }

    private static InetSocketAddress parse(String address) {
        Matcher parts = ADDRESS.matcher(address);
        checkArgument(parts.matches(), "It does not end in a port.");
        return new InetSocketAddress(
                Objects.requireNonNullElse(parts.group(1), "127.0.0.1"),
                Integer.parseInt(parts.group(2)));
    }

    @Override
    public void open(MetricConfig config) {
        super.open(config);
        try {
            Field registry = AbstractPrometheusReporter.class.getDeclaredField("registry");
            registry.setAccessible(true);
            server =
                    new HTTPServer(
                            parse(config.getProperty("address")),
                            (CollectorRegistry) registry.get(this),
                            true);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("The endpoint for Prometheus did not start.", e);
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop();
        }
        super.close();
    }
}
