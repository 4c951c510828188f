// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;

/** Builds a sink's configuration without the builder's checks, so that it needs no URL. */
public final class Configs {
    private Configs() {}

    /** Each option is written as {@code key=value}. An empty string sets nothing. */
    public static SinkConfig config(String... settings) {
        Configuration options =
                Configuration.fromMap(
                        Arrays.stream(settings)
                                .filter(setting -> !setting.isEmpty())
                                .map(setting -> setting.split("=", 2))
                                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
        return new SinkConfig(
                options, List.of(), List.of(), new ConnectionConfig(options, null, null));
    }
}
