// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.config.OptionKeys;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.pipeline.PipelineOptions;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.sink.DataSink;

/** Makes the sink for {@code type: db2}. Flink CDC finds it through its service file. */
@Internal
public final class Db2DataSinkFactory implements DataSinkFactory {

    @Override
    public String identifier() {
        return "db2";
    }

    @Override
    public DataSink createDataSink(Context context) {
        Map<String, String> options = context.getFactoryConfiguration().toMap();
        SchemaChangeBehavior behavior =
                context.getPipelineConfiguration()
                        .get(PipelineOptions.PIPELINE_SCHEMA_CHANGE_BEHAVIOR);
        return new Db2DataSink(new PipelineSettings(options, behavior));
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(asText(Db2SinkOptions.URL.key()));
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Stream.concat(OptionKeys.all().stream(), Stream.of(DdlJournal.TABLE))
                .filter(option -> !option.equals(Db2SinkOptions.URL))
                .map(option -> asText(option.key()))
                .collect(Collectors.toSet());
    }

    /** The sink's builder parses and checks the values. */
    private static ConfigOption<?> asText(String key) {
        return ConfigOptions.key(key).stringType().noDefaultValue();
    }
}
