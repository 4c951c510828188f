// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static io.github.flinkdb2.options.Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR;
import static io.github.flinkdb2.options.Db2SinkOptions.SCHEMA_SAVE_MODE;
import static io.github.flinkdb2.options.Db2SinkOptions.SOURCE_TABLE_COLUMN;
import static io.github.flinkdb2.options.Db2SinkOptions.STATEMENT;
import static io.github.flinkdb2.options.Db2SinkOptions.TABLE_NAME;
import static io.github.flinkdb2.options.Db2SinkOptions.TRUNCATES;
import static org.apache.flink.cdc.common.event.SchemaChangeEventType.DROP_COLUMN;
import static org.apache.flink.cdc.common.event.SchemaChangeEventType.DROP_TABLE;
import static org.apache.flink.cdc.common.event.SchemaChangeEventType.RENAME_COLUMN;
import static org.apache.flink.cdc.common.event.SchemaChangeEventType.TRUNCATE_TABLE;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.TruncatePolicy;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.route.RouteRule;
import org.jspecify.annotations.Nullable;

/**
 * The sink's settings from a pipeline file. Flink CDC supplies them in several calls while it
 * builds the job, so the sink's parts share one instance until they are serialized.
 */
final class PipelineSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The changes after which older rows no longer fit the table, or no longer belong in it. */
    static final Set<SchemaChangeEventType> DESTRUCTIVE =
            Set.of(DROP_COLUMN, RENAME_COLUMN, TRUNCATE_TABLE, DROP_TABLE);

    private final Map<String, String> options;
    private final SchemaChangeBehavior behavior;
    private final String journalTable;
    private final @Nullable TruncatePolicy truncates;
    private Set<SchemaChangeEventType> accepted = Set.of(SchemaChangeEventType.values());
    private SinkConfig config;
    private List<RouteRule> routes = List.of();

    PipelineSettings(Map<String, String> sinkSection, SchemaChangeBehavior behavior) {
        this.behavior = behavior;
        this.options = new HashMap<>(sinkSection);
        this.journalTable =
                Objects.requireNonNullElse(
                        options.remove(DdlJournal.TABLE.key()), DdlJournal.TABLE.defaultValue());
        NameTemplate.parse(journalTable, 0);
        if (behavior == SchemaChangeBehavior.EXCEPTION || behavior == SchemaChangeBehavior.IGNORE) {
            options.putIfAbsent(SCHEMA_CHANGE_BEHAVIOR.key(), behavior.name());
        }
        this.truncates =
                Db2Sink.builder().setOptions(options).buildConfig().find(TRUNCATES).orElse(null);
        // Here a truncate is DDL, so its table need not be confined to one writer.
        options.remove(TRUNCATES.key());
        this.config = Db2Sink.builder().setOptions(options).buildConfig();
        checkArgument(
                config.find(SOURCE_TABLE_COLUMN).isEmpty(),
                "Flink CDC does not tell a sink the source table of a routed row, so %s cannot be"
                        + " filled. Add the column in a transform, from __table_name__.",
                SOURCE_TABLE_COLUMN.key());
    }

    SinkConfig config() {
        return config;
    }

    String journalTable() {
        return journalTable;
    }

    void setAccepted(Set<SchemaChangeEventType> types) {
        accepted = Set.copyOf(types);
    }

    /** Flink CDC applies the routes itself, so table-name must not rename their targets again. */
    void setRoutes(List<RouteRule> routes) {
        this.routes = List.copyOf(routes);
        Db2SinkBuilder<Object> builder = Db2Sink.builder().setOptions(options);
        for (RouteRule route : routes) {
            RouteNames names = new RouteNames(route);
            builder.addRoute(
                    names.targetPattern(),
                    names.namesOneDb2Table() ? route.sinkTable : TABLE_NAME.defaultValue());
        }
        config = builder.buildConfig();
    }

    List<RouteRule> routes() {
        return routes;
    }

    boolean isLenient() {
        return behavior == SchemaChangeBehavior.LENIENT;
    }

    /** Whether Flink CDC keeps a table's schema as it is at such a change in the source. */
    boolean withholds(SchemaChangeEventType type) {
        return behavior == SchemaChangeBehavior.IGNORE || !accepts(type);
    }

    /** Whether Flink CDC should pass changes of this type to the sink. */
    boolean accepts(SchemaChangeEventType type) {
        return type == TRUNCATE_TABLE && truncates != null
                ? truncates != TruncatePolicy.IGNORE
                : accepted.contains(type);
    }

    boolean failsAt(SchemaChangeEventType type) {
        return type == TRUNCATE_TABLE && truncates == TruncatePolicy.FAIL;
    }

    /** Whether such a source change leads to destructive DDL. Lenient keeps the old columns. */
    boolean destroysAt(SchemaChangeEventType type) {
        boolean wholeTable = type == TRUNCATE_TABLE || type == DROP_TABLE;
        boolean passedOn =
                behavior == SchemaChangeBehavior.EVOLVE
                        || behavior == SchemaChangeBehavior.TRY_EVOLVE
                        || (behavior == SchemaChangeBehavior.LENIENT && wholeTable);
        return DESTRUCTIVE.contains(type) && passedOn && accepts(type) && !failsAt(type);
    }

    /** Refuses settings that contradict each other, once all are known. */
    void check() {
        checkArgument(
                truncates != TruncatePolicy.APPLY || destroysAt(TRUNCATE_TABLE),
                "Under schema.change.behavior %s Flink CDC passes no truncate on, so sink.truncates"
                        + " cannot be apply. Choose lenient or evolve.",
                behavior.name().toLowerCase(Locale.ROOT));
        boolean mayAlter =
                config.get(SCHEMA_CHANGE_BEHAVIOR)
                                == io.github.flinkdb2.options.SchemaChangeBehavior.LENIENT
                        && config.get(SCHEMA_SAVE_MODE) != SchemaSaveMode.IGNORE
                        && config.find(STATEMENT).isEmpty();
        List<String> forbidden =
                DESTRUCTIVE.stream()
                        .filter(type -> !mayAlter && destroysAt(type))
                        .filter(type -> type != TRUNCATE_TABLE || truncates == null)
                        .map(SchemaChangeEventType::getTag)
                        .sorted()
                        .collect(Collectors.toList());
        checkArgument(
                forbidden.isEmpty(),
                "The pipeline follows %s, but sink.schema-change.behavior, sink.schema-save-mode or"
                        + " sink.statement keeps the sink from changing tables. List these under"
                        + " exclude.schema.changes, or remove that option.",
                forbidden);
    }
}
