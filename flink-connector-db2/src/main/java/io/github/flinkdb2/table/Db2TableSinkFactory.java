// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.OptionKeys;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Creates the sink for a table with {@code 'connector' = 'db2'}.
 *
 * <p>The options are validated later in planning. If this factory threw, Flink would print all of
 * the table's options, and the url may contain a password.
 */
@Internal
public final class Db2TableSinkFactory implements DynamicTableSinkFactory {

    @Override
    public String factoryIdentifier() {
        return "db2";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(Db2SinkOptions.URL, Db2SinkOptions.TABLE_NAME);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        Set<ConfigOption<?>> options = new HashSet<>(OptionKeys.all());
        options.add(FactoryUtil.SINK_PARALLELISM);
        options.removeAll(requiredOptions());
        return options;
    }

    /** Options that a catalog may change in a compiled plan. None affects topology or state. */
    @Override
    public Set<ConfigOption<?>> forwardOptions() {
        return Set.of(
                Db2SinkOptions.URL,
                Db2SinkOptions.USERNAME,
                Db2SinkOptions.PASSWORD,
                Db2SinkOptions.LOCK_TIMEOUT,
                Db2SinkOptions.SOCKET_TIMEOUT,
                Db2SinkOptions.CHECK_TIMEOUT,
                Db2SinkOptions.FLUSH_MAX_ROWS,
                Db2SinkOptions.FLUSH_MAX_BYTES,
                Db2SinkOptions.FLUSH_INTERVAL,
                Db2SinkOptions.MAX_RETRIES,
                Db2SinkOptions.RETRY_BACKOFF,
                Db2SinkOptions.GATE_MAX_BYTES);
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
        for (ConfigOption<?> option : forwardOptions()) {
            String current = context.getEnrichmentOptions().get(option.key());
            if (current != null) {
                options.put(option.key(), current);
            }
        }
        // A table made from a descriptor has a name of one part.
        List<String> name = context.getObjectIdentifier().toList();
        TableId table = TableId.of(name.size() > 1 ? name.get(1) : null, name.get(name.size() - 1));
        return new Db2TableSink(
                table,
                context.getCatalogTable().getResolvedSchema(),
                options,
                context.getClassLoader());
    }
}
