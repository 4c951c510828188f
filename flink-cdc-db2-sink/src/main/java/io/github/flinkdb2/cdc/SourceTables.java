// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.cdc.common.event.SchemaChangeEventType.ALTER_COLUMN_TYPE;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.runtime.operators.sink.SchemaEvolutionClient;
import org.apache.flink.cdc.runtime.serializer.TableIdSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which columns the source tables behind a routed table have. Flink CDC fits their rows
 * to the routed table's schema, so a row does not show whether its null is a value or a gap.
 *
 * <p>The coordinator has each source's schema, but gives it only by name. Where the routes do not
 * tell the names, the types of the changes that Flink CDC kept from the sink are all there is.
 */
final class SourceTables {
    private static final String COLUMN_GONE = "column-gone";
    private static final String TYPE_CHANGED = "type-changed";

    private final PipelineSettings settings;
    private final @Nullable SchemaEvolutionClient coordinator;
    private final boolean distributed;
    private final List<RouteNames> routes;

    /** What has happened to each table's sources without changing the table's schema. */
    private final BroadcastState<TableId, List<String>> withheld;

    SourceTables(
            StateInitializationContext context,
            PipelineSettings settings,
            @Nullable SchemaEvolutionClient coordinator,
            boolean distributed)
            throws Exception {
        this.settings = settings;
        // The distributed topology's coordinator keeps no schemas of sources.
        this.coordinator = distributed ? null : coordinator;
        this.distributed = distributed;
        this.routes = settings.routes().stream().map(RouteNames::new).collect(Collectors.toList());
        this.withheld =
                VersionedStates.open(
                        context,
                        "withheld-changes",
                        TableIdSerializer.INSTANCE,
                        new ListSerializer<>(StringSerializer.INSTANCE));
    }

    /** Notes that a source of the table changes. */
    void note(SchemaChangeEventType type, TableId table) throws Exception {
        boolean removes =
                type == SchemaChangeEventType.DROP_COLUMN
                        || type == SchemaChangeEventType.RENAME_COLUMN;
        if (removes && (distributed || !settings.destroysAt(type))) {
            add(table, COLUMN_GONE);
        } else if (type == ALTER_COLUMN_TYPE && settings.withholds(type)) {
            add(table, TYPE_CHANGED);
        } else if (type == SchemaChangeEventType.DROP_TABLE && !mayBeMerged(table)) {
            withheld.remove(table);
        }
    }

    private void add(TableId table, String change) throws Exception {
        Set<String> changes = new TreeSet<>(withheldFrom(table));
        changes.add(change);
        withheld.put(table, new ArrayList<>(changes));
    }

    private List<String> withheldFrom(TableId table) throws Exception {
        return Objects.requireNonNullElse(withheld.get(table), List.of());
    }

    boolean mayBeMerged(TableId table) {
        List<RouteNames> leading = routesTo(table);
        return leading.size() > 1
                || leading.stream().anyMatch(route -> route.sourceOf(table) == null);
    }

    private List<RouteNames> routesTo(TableId table) {
        return routes.stream().filter(route -> route.mayLeadTo(table)).collect(Collectors.toList());
    }

    /** Asks the coordinator. The answer holds until a source of the table changes. */
    Columns columnsBehind(TableId table) throws Exception {
        List<Schema> schemas = new ArrayList<>();
        if (coordinator != null) {
            Set<TableId> names = new HashSet<>(Set.of(table));
            routesTo(table).stream()
                    .map(route -> route.sourceOf(table))
                    .filter(Objects::nonNull)
                    .forEach(names::add);
            for (TableId name : names) {
                coordinator.getLatestOriginalSchema(name).ifPresent(schemas::add);
            }
        }
        List<String> changes = withheldFrom(table);
        // The distributed topology drops an ignored change without a word to the sink.
        boolean retyped =
                settings.withholds(ALTER_COLUMN_TYPE)
                        && (distributed || changes.contains(TYPE_CHANGED));
        return new Columns(
                schemas,
                !schemas.isEmpty() && !mayBeMerged(table),
                changes.contains(COLUMN_GONE),
                retyped);
    }

    /** What is known about the columns of a table's sources. */
    static final class Columns {
        private final List<Schema> schemas;
        private final boolean complete;
        private final boolean someColumnIsGone;
        private final boolean someTypeHasChanged;

        private Columns(
                List<Schema> schemas,
                boolean complete,
                boolean someColumnIsGone,
                boolean someTypeHasChanged) {
            this.schemas = schemas;
            this.complete = complete;
            this.someColumnIsGone = someColumnIsGone;
            this.someTypeHasChanged = someTypeHasChanged;
        }

        /** Whether these are the columns of every source. */
        boolean areComplete() {
            return complete;
        }

        boolean mayHaveLost(String column) {
            return someoneLacks(column) || (!complete && someColumnIsGone);
        }

        boolean isRequired(String column) {
            return definitionsOf(column).anyMatch(each -> !each.getType().isNullable());
        }

        /** Whether a null in this NOT NULL column is a gap. In doubt it counts as a value. */
        boolean isPadded(String column) {
            if (definitionsOf(column).anyMatch(each -> each.getType().isNullable())) {
                return false;
            }
            return complete ? someoneLacks(column) : !someTypeHasChanged;
        }

        private boolean someoneLacks(String column) {
            return schemas.stream().anyMatch(schema -> schema.getColumn(column).isEmpty());
        }

        private Stream<Column> definitionsOf(String column) {
            return schemas.stream().flatMap(schema -> schema.getColumn(column).stream());
        }
    }
}
