// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.field.RowDataDecoder;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a {@link Db2Sink} from the schema and options of a Flink SQL table. */
final class Db2TableSink implements DynamicTableSink {
    private static final Logger LOG = LoggerFactory.getLogger(Db2TableSink.class);

    /** Options of Flink's JDBC connector that concern reading, or the choice of a database. */
    private static final Pattern JDBC_ONLY =
            Pattern.compile("(scan|lookup)\\..+|filter\\.handling\\.policy|driver|compatible-mode");

    private static final Set<String> READ_BY_FLINK =
            Set.of(
                    FactoryUtil.CONNECTOR.key(),
                    FactoryUtil.PROPERTY_VERSION.key(),
                    FactoryUtil.SINK_PARALLELISM.key());

    /** Not ChangelogMode.upsert(): from Flink 2.1 on, its deletes would lack the version column. */
    private static final ChangelogMode UPSERTS =
            ChangelogMode.newBuilder()
                    .addContainedKind(RowKind.INSERT)
                    .addContainedKind(RowKind.UPDATE_AFTER)
                    .addContainedKind(RowKind.DELETE)
                    .build();

    private final TableId table;
    private final ResolvedSchema schema;
    private final Map<String, String> options;
    private final ClassLoader userClasses;

    Db2TableSink(
            TableId table,
            ResolvedSchema schema,
            Map<String, String> options,
            ClassLoader userClasses) {
        this.userClasses = userClasses;
        this.table = table;
        this.schema = schema;
        this.options = new TreeMap<>(options);
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        if (requested.containsOnly(RowKind.INSERT)) {
            return ChangelogMode.insertOnly();
        }
        // The key in Db2 is not enough: Flink keeps changes in order only for a declared key.
        if (schema.getPrimaryKey().isEmpty()) {
            throw new ValidationException(
                    "The query updates or deletes rows, but the table "
                            + table
                            + " has no key. Declare PRIMARY KEY (...) NOT ENFORCED.");
        }
        return UPSERTS;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        // The url's provider may come from ADD JAR, and the planner does not set that class loader.
        try (TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(userClasses)) {
            checkArgument(
                    options.containsKey(Db2SinkOptions.TABLE_NAME.key()),
                    "Set 'table-name' to the Db2 table, as TABLE or SCHEMA.TABLE.");
            return SinkV2Provider.of(
                    Db2Sink.<RowData>builder()
                            .setOptions(sinkOptions())
                            .setDecoder(decoder(context))
                            .build(),
                    Configuration.fromMap(options).get(FactoryUtil.SINK_PARALLELISM));
        } catch (IllegalArgumentException e) {
            throw new ValidationException("Table " + table + ": " + e.getMessage(), e);
        }
    }

    private Map<String, String> sinkOptions() {
        Map<String, String> sinkOptions = new TreeMap<>(options);
        sinkOptions.keySet().removeAll(READ_BY_FLINK);
        List<String> ignored =
                sinkOptions.keySet().stream()
                        .filter(JDBC_ONLY.asMatchPredicate())
                        .collect(Collectors.toList());
        if (!ignored.isEmpty()) {
            LOG.info(
                    "Table {}: the options {} of Flink's JDBC connector do not concern writing to"
                            + " Db2, and are ignored.",
                    table,
                    ignored);
            ignored.forEach(sinkOptions::remove);
        }
        return sinkOptions;
    }

    // The replacement for getTargetColumns, SupportsTargetColumnWriting, is not in Flink 1.20.
    @SuppressWarnings("deprecation")
    private RowDataDecoder decoder(Context context) {
        RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        List<String> written = new ArrayList<>();
        for (int[] path : context.getTargetColumns().orElse(new int[0][])) {
            written.add(schema.getColumnNames().get(path[0]));
        }
        List<String> key =
                schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
        return new RowDataDecoder(
                table, type, key, written.isEmpty() ? type.getFieldNames() : written);
    }

    @Override
    public DynamicTableSink copy() {
        return new Db2TableSink(table, schema, options, userClasses);
    }

    @Override
    public String asSummaryString() {
        return "Db2";
    }
}
