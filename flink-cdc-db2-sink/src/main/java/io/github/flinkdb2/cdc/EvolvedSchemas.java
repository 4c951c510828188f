// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.runtime.operators.sink.SchemaEvolutionClient;
import org.apache.flink.cdc.runtime.serializer.TableIdSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * The schemas in which Flink CDC sends each table's rows. After a restart only its coordinator
 * knows them, and they may be newer or older than the checkpoint: the coordinator keeps its state
 * when a task fails, and it takes its snapshot before the sources take theirs.
 */
final class EvolvedSchemas {
    private final @Nullable SchemaEvolutionClient coordinator;
    private final PipelineSettings settings;
    private final SourceTables sources;

    /** Whether this subtask logs the warnings, which would be the same in all. */
    private final boolean warns;

    private final Map<TableId, RecordLayout> layouts;

    /** Idle layouts that know more than the coordinator, and so could not be fetched again. */
    private final Map<TableId, RecordLayout> irreplaceable = new HashMap<>();

    /** The type of each table's latest change in the source. */
    private final Map<TableId, SchemaChangeEventType> causes;

    /** The names of the columns that each table had at the checkpoint. */
    private final BroadcastState<TableId, List<String>> columnsReached;

    /** The schemas that each table gave up in the interval before the checkpoint. */
    private final BroadcastState<TableId, List<String>> outdatedAtCheckpoint;

    private final Map<TableId, List<String>> outdated = new HashMap<>();

    EvolvedSchemas(
            StateInitializationContext context,
            PipelineSettings settings,
            @Nullable SchemaEvolutionClient coordinator,
            boolean distributed,
            TaskInfo task)
            throws Exception {
        this.coordinator = coordinator;
        this.settings = settings;
        this.sources = new SourceTables(context, settings, coordinator, distributed);
        this.warns = task.getIndexOfThisSubtask() == 0;
        int maxTables = settings.config().get(Db2SinkOptions.MAX_CACHED_TABLES);
        this.layouts = new RecentlyUsed<>(maxTables, this::setAside);
        this.causes = new RecentlyUsed<>(maxTables);
        TableIdSerializer tables = TableIdSerializer.INSTANCE;
        ListSerializer<String> lists = new ListSerializer<>(StringSerializer.INSTANCE);
        this.columnsReached = VersionedStates.open(context, "columns-reached", tables, lists);
        this.outdatedAtCheckpoint =
                VersionedStates.open(context, "outdated-schemas", tables, lists);
    }

    @Nullable RecordLayout known(TableId table) {
        RecordLayout layout = layouts.get(table);
        if (layout == null && irreplaceable.containsKey(table)) {
            layout = irreplaceable.remove(table);
            layouts.put(table, layout);
        }
        return layout;
    }

    /** Makes sure that the event's table is known, in a layout that can read the event. */
    void prepareFor(DataChangeEvent event) throws Exception {
        TableId table = event.tableId();
        RecordLayout layout = known(table);
        if (layout == null || !layout.canRead(event)) {
            layout = fetch(table) ? known(table) : null;
        }
        if (layout == null || !layout.canRead(event)) {
            throw new Db2SinkException(
                    "A row of "
                            + table
                            + " fits no schema that Flink CDC has for it. A restart replays the"
                            + " row.");
        }
        if (!layout.knowsSources()) {
            SourceTables.Columns columns = sources.columnsBehind(table);
            layout.setSources(
                    columns::isPadded, LostKeys.find(layout.schema(), columns, settings.config()));
        }
        String lost = layout.lostKeyColumnOf(event);
        if (lost != null) {
            throw LostKeys.atRow(table, lost);
        }
    }

    /** Gets the table's schema from the coordinator. Returns false if the coordinator has none. */
    boolean fetch(TableId table) throws Exception {
        Optional<Schema> schema =
                coordinator == null ? Optional.empty() : coordinator.getLatestEvolvedSchema(table);
        if (schema.isEmpty()) {
            return false;
        }
        if (outdatedAtCheckpoint.contains(table)
                && outdatedAtCheckpoint.get(table).contains(describe(schema.get()))) {
            throw new BadInputException(
                    "The restored checkpoint was taken while "
                            + table
                            + " changed, and Flink CDC kept the table's old columns in it. It would"
                            + " cut all further rows to those. Restore from another checkpoint or"
                            + " savepoint, or start the pipeline anew.");
        }
        RecordLayout layout = install(table, schema.get());
        List<String> reached = columnsReached.get(table);
        layout.setColumnsReached(reached);
        if (!settings.withholds(SchemaChangeEventType.ADD_COLUMN)) {
            layout.expectReplayFrom(reached == null ? List.of() : reached);
        }
        return true;
    }

    /** Follows a change that Flink CDC has made. */
    void apply(SchemaChangeEvent event) throws Exception {
        TableId table = event.tableId();
        RecordLayout before = known(table);
        if (event instanceof CreateTableEvent) {
            install(table, ((CreateTableEvent) event).getSchema());
        } else if (before == null) {
            // An entry would be from before this change.
            columnsReached.remove(table);
            checkState(fetch(table), "Flink CDC has no schema for %s.", table);
        } else {
            Schema after = SchemaUtils.applySchemaChangeEvent(before.source(), event);
            review(event, before.source(), install(table, after));
            List<String> earlier = outdated.computeIfAbsent(table, key -> new ArrayList<>());
            earlier.add(describe(before.source()));
            earlier.removeIf(describe(after)::equals);
        }
    }

    private void review(SchemaChangeEvent event, Schema before, RecordLayout after)
            throws Exception {
        TableId table = event.tableId();
        SourceTables.Columns columns = sources.columnsBehind(table);
        if (columns.areComplete()) {
            List<String> lost = LostKeys.find(after.schema(), columns, settings.config());
            if (!lost.isEmpty()) {
                throw LostKeys.atChange(table, lost.get(0));
            }
        }
        if (warns && event instanceof AddColumnEvent) {
            AddedColumns.report(
                    (AddColumnEvent) event, before, causes.get(table), columns, settings);
        }
    }

    /** Notes that the stream has reached a change in a source of the table. */
    void sourceChanges(SchemaChangeEventType type, TableId table) throws Exception {
        causes.put(table, type);
        sources.note(type, table);
        RecordLayout layout = known(table);
        if (layout != null) {
            layout.forgetSources();
        }
        if (type == SchemaChangeEventType.ADD_COLUMN
                || type == SchemaChangeEventType.RENAME_COLUMN) {
            // This is the change that added the table's newer columns.
            columnsReached.remove(table);
            if (layout != null) {
                layout.setColumnsReached(null);
            }
        } else if (type == SchemaChangeEventType.DROP_TABLE && !sources.mayBeMerged(table)) {
            // Flink CDC may withhold the drop, but no row follows it.
            forget(table);
        }
    }

    void forget(TableId table) throws Exception {
        irreplaceable.remove(table);
        layouts.remove(table);
        columnsReached.remove(table);
    }

    /** Skips the check for an outdated schema, as a later change may have brought it back. */
    void trustCoordinator(TableId table) throws Exception {
        outdatedAtCheckpoint.remove(table);
    }

    void snapshot() throws Exception {
        layouts.forEach(this::store);
        irreplaceable.forEach(this::store);
        outdatedAtCheckpoint.putAll(outdated);
        outdated.clear();
    }

    private void store(TableId table, RecordLayout layout) {
        try {
            columnsReached.put(table, layout.columnsReached());
            // Only tables that were seen since the restore have passed the check in fetch.
            outdatedAtCheckpoint.remove(table);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Drops an idle layout, unless fetch could not build it again. */
    private void setAside(TableId table, RecordLayout layout) {
        if (coordinator == null
                || layout.mayBeAheadOfStream()
                || (layout.readsOlderRecords() && sources.mayBeMerged(table))) {
            irreplaceable.put(table, layout);
        } else {
            store(table, layout);
        }
    }

    private RecordLayout install(TableId table, Schema schema) {
        RecordLayout layout = new RecordLayout(table, schema);
        RecordLayout earlier = known(table);
        layouts.put(table, layout);
        if (earlier != null) {
            layout.follow(earlier);
        }
        return layout;
    }

    private static String describe(Schema schema) {
        return schema.getColumns().stream()
                .map(column -> column.getName() + " " + column.getType().asSerializableString())
                .collect(Collectors.joining(", "));
    }
}
