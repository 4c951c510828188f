// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.field.NestedJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rows after Debezium's ExtractNewRecordState transform, with or without their schema. */
final class FlatEvents {
    /** The fields that the transform can add and that are no use as columns. */
    private static final Pattern METADATA =
            Pattern.compile(
                    "__(op|deleted|table|db|schema|ts_[mun]s|source_(table|db|schema|ts_[mun]s))");

    private final EventReader reader;
    private final @Nullable TableId defaultTable;
    private final Map<String, EventSchema> schemas;
    private final RawRow row = new RawRow();

    FlatEvents(EventReader reader, @Nullable TableId defaultTable, int maxSchemas) {
        this.reader = reader;
        this.defaultTable = defaultTable;
        this.schemas = new RecentlyUsed<>(Math.min(maxSchemas, 1000));
    }

    static boolean isMetadata(String field) {
        return field.startsWith("__") && METADATA.matcher(field).matches();
    }

    /** Returns the event that the row was made from. */
    DebeziumEvent read(JsonInput input, boolean hasKey, @Nullable String topic) {
        DebeziumEvent event = new DebeziumEvent();
        boolean hasRow = reader.readRow(input, row);
        if (row.size() == 2 && row.indexOf("payload") >= 0 && row.indexOf("schema") >= 0) {
            hasRow = unwrap(event);
        }
        // The transform passes on the events that change no row.
        if ((!hasRow && !hasKey) || isHeartbeat()) {
            event.tombstone = true;
            return event;
        }
        boolean deleted = !hasRow || "true".equals(row.text("__deleted"));
        event.op = deleted ? "d" : Objects.requireNonNullElse(row.text("__op"), "c");
        nameTable(event, topic);
        Object millis = row.get("__source_ts_ms");
        event.sourceMicros =
                millis instanceof Long ? TimeUnit.MILLISECONDS.toMicros((Long) millis) : 0;
        row.removeIf(FlatEvents::isMetadata);
        if (event.op.equals("d")) {
            event.before = row;
        } else {
            event.after = row;
        }
        return event;
    }

    private boolean isHeartbeat() {
        return row.size() == 1 && row.name(0).equals("ts_ms");
    }

    /** Returns whether there is a payload. A table may also have two columns of these names. */
    private boolean unwrap(DebeziumEvent event) {
        Object schema = row.get("schema");
        Object payload = row.get("payload");
        if (!Stream.of(schema, payload)
                .allMatch(part -> part == null || part instanceof NestedJson)) {
            return true;
        } else if (schema != null) {
            event.schema =
                    schemas.computeIfAbsent(
                            schema.toString(),
                            text ->
                                    EventSchema.ofRow(
                                            reader.readSchema(JsonInput.of(text)),
                                            FlatEvents::isMetadata));
        }
        return reader.readRow(JsonInput.of(String.valueOf(payload)), row);
    }

    /**
     * Each part of the name comes from the row, or else from default-table, or else from the topic.
     */
    private void nameTable(DebeziumEvent event, @Nullable String topic) {
        TableId otherwise = defaultTable != null || topic == null ? defaultTable : tableOf(topic);
        event.table = field("table");
        event.database = field("db");
        event.schemaName = field("schema");
        if (otherwise != null && event.database == null && event.schemaName == null) {
            event.database = otherwise.getDatabase();
            event.schemaName = otherwise.getSchema();
        }
        if (event.table == null && otherwise == null) {
            throw new BadInputException(
                    "The flattened row does not name its table. Set default-table, or have the"
                            + " transform add the field table.");
        } else if (event.table == null) {
            event.table = requireNonNull(otherwise).getTable();
        }
    }

    private @Nullable String field(String name) {
        String plain = row.text("__" + name);
        return plain != null ? plain : row.text("__source_" + name);
    }

    /** Debezium names a topic by its prefix and then the table's name. */
    private static TableId tableOf(String topic) {
        List<String> parts = List.of(topic.split("\\."));
        int count = parts.size();
        return TableId.of(count > 2 ? parts.get(count - 2) : null, parts.get(count - 1));
    }
}
