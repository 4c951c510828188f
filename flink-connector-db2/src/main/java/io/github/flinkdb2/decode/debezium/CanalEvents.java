// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.NestedJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Reads Canal's flat messages, each of which can hold many rows. */
final class CanalEvents {
    private static final Map<String, RowKind> KINDS =
            Map.of(
                    "INSERT",
                    RowKind.INSERT,
                    "INIT",
                    RowKind.INSERT,
                    "UPDATE",
                    RowKind.UPDATE_AFTER,
                    "DELETE",
                    RowKind.DELETE);

    private final EventReader reader;
    private final CanalTypes types;
    private final EventChanges changes;
    private final @Nullable TableId defaultTable;
    private final RawRow message = new RawRow();

    CanalEvents(
            EventReader reader,
            CanalTypes types,
            EventChanges changes,
            @Nullable TableId defaultTable) {
        this.reader = reader;
        this.types = types;
        this.changes = changes;
        this.defaultTable = defaultTable;
    }

    /** Returns false if the message changes no row. */
    boolean decode(JsonInput input, ChangeDecoder.Output out) {
        if (!reader.readRow(input, message)) {
            return false;
        }
        String type = Objects.requireNonNullElse(message.text("type"), "");
        if (type.equals("TRUNCATE")) {
            out.truncate(table());
            return true;
        } else if ("true".equals(message.text("isDdl"))
                || type.equals("QUERY")
                || type.equals("TIDB_WATERMARK")) {
            return false;
        }
        RowKind kind = KINDS.get(type);
        List<RawRow> rows = reader.readRows(message.get("data"), "data");
        if (kind == null || rows.isEmpty()) {
            throw new BadInputException(
                    "The event is not a Canal message with rows in \"data\" and the type INSERT,"
                            + " UPDATE or DELETE. Check the option format.");
        }
        emit(table(), kind, rows, out);
        return true;
    }

    TableId tableOf(JsonInput input) {
        reader.readRow(input, message);
        return table();
    }

    private TableId table() {
        String table = message.text("table");
        if (table != null && !table.isEmpty()) {
            return TableId.of(message.text("database"), table);
        } else if (defaultTable == null) {
            throw new BadInputException("The Canal message has no \"table\". Set default-table.");
        }
        return defaultTable;
    }

    private void emit(TableId table, RowKind kind, List<RawRow> rows, ChangeDecoder.Output out) {
        List<RawRow> old =
                kind == RowKind.UPDATE_AFTER
                        ? reader.readRows(message.get("old"), "old")
                        : List.of();
        Object keyNames = message.get("pkNames");
        List<?> key = keyNames == null ? List.of() : NestedJson.elementsOf(keyNames);
        Object mysqlTypes = message.get("mysqlType");
        DebeziumEvent event = new DebeziumEvent();
        event.op = message.text("type");
        event.schema =
                mysqlTypes == null ? null : types.schemaOf(table, mysqlTypes.toString(), reader);
        Object millis = message.get("es");
        event.sourceMicros =
                millis instanceof Long ? TimeUnit.MILLISECONDS.toMicros((Long) millis) : 0;
        for (int i = 0; i < rows.size(); i++) {
            RawRow row = rows.get(i);
            event.after = kind == RowKind.DELETE ? null : row;
            // The old row has only the columns that changed.
            event.before =
                    kind == RowKind.DELETE ? row : i < old.size() ? old.get(i).fillFrom(row) : null;
            changes.emit(table, event, key.isEmpty() ? null : row.pick(key), kind, out);
        }
    }
}
