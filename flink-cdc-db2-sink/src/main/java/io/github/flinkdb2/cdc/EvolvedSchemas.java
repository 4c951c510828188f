// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.error.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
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
    private final Map<TableId, RecordLayout> layouts = new HashMap<>();

    /** The names of the columns that each table had at the checkpoint. */
    private final BroadcastState<TableId, List<String>> columnsReached;

    /** The schemas that each table gave up in the interval before the checkpoint. */
    private final BroadcastState<TableId, List<String>> outdatedAtCheckpoint;

    private final Map<TableId, List<String>> outdated = new HashMap<>();

    EvolvedSchemas(StateInitializationContext context, @Nullable SchemaEvolutionClient coordinator)
            throws Exception {
        this.coordinator = coordinator;
        TableIdSerializer tables = TableIdSerializer.INSTANCE;
        ListSerializer<String> lists = new ListSerializer<>(StringSerializer.INSTANCE);
        this.columnsReached = VersionedStates.open(context, "columns-reached", tables, lists);
        this.outdatedAtCheckpoint =
                VersionedStates.open(context, "outdated-schemas", tables, lists);
    }

    @Nullable RecordLayout known(TableId table) {
        return layouts.get(table);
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
        if (columnsReached.contains(table)) {
            layout.setColumnsReached(columnsReached.get(table));
        }
        return true;
    }

    /** Follows a change that Flink CDC has made. */
    void apply(SchemaChangeEvent event) throws Exception {
        TableId table = event.tableId();
        RecordLayout before = layouts.get(table);
        if (event instanceof CreateTableEvent) {
            install(table, ((CreateTableEvent) event).getSchema());
        } else if (before == null) {
            checkState(fetch(table), "Flink CDC has no schema for %s.", table);
        } else {
            Schema after = SchemaUtils.applySchemaChangeEvent(before.source(), event);
            install(table, after);
            List<String> earlier = outdated.computeIfAbsent(table, key -> new ArrayList<>());
            earlier.add(describe(before.source()));
            earlier.removeIf(describe(after)::equals);
        }
    }

    /** Notes that the stream has reached the change that added the table's newer columns. */
    void columnsAdded(TableId table) throws Exception {
        columnsReached.remove(table);
        RecordLayout layout = layouts.get(table);
        if (layout != null) {
            layout.setColumnsReached(layout.source().getColumnNames());
        }
    }

    void forget(TableId table) throws Exception {
        layouts.remove(table);
        columnsReached.remove(table);
    }

    /** Skips the check for an outdated schema, as a later change may have brought it back. */
    void trustCoordinator(TableId table) throws Exception {
        outdatedAtCheckpoint.remove(table);
    }

    void snapshot() throws Exception {
        for (Map.Entry<TableId, RecordLayout> table : layouts.entrySet()) {
            columnsReached.put(table.getKey(), table.getValue().columnsReached());
            // Only tables that were seen since the restore have passed the check in fetch.
            outdatedAtCheckpoint.remove(table.getKey());
        }
        outdatedAtCheckpoint.putAll(outdated);
        outdated.clear();
    }

    private RecordLayout install(TableId table, Schema schema) {
        RecordLayout layout = new RecordLayout(table, schema);
        RecordLayout earlier = layouts.put(table, layout);
        if (earlier != null) {
            layout.alsoReadRecordsOf(earlier);
        }
        return layout;
    }

    private static String describe(Schema schema) {
        return schema.getColumns().stream()
                .map(column -> column.getName() + " " + column.getType().asSerializableString())
                .collect(Collectors.joining(", "));
    }
}
