// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.Fillers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.metrics.Counter;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns events into changes. It reuses buffers, so each subtask needs its own instance. */
final class DebeziumEventDecoder {
    private final EventReader reader = new EventReader();
    private final char[] characters = new char[32 << 10];
    private final UnavailableValues placeholder;
    private final EventLayouts layouts;
    private final @Nullable TableId defaultTable;
    private final MemorySize maxEventSize;
    private final Counter skipped;
    private final LostValues lostValues;

    DebeziumEventDecoder(
            ReadableConfig options,
            List<ColumnDeclaration> declarations,
            ChangeDecoder.Context context) {
        placeholder = new UnavailableValues(options);
        layouts = new EventLayouts(options, declarations, placeholder, context);
        defaultTable =
                options.getOptional(DebeziumJsonOptions.DEFAULT_TABLE)
                        .map(DebeziumEventDecoder::parseTable)
                        .orElse(null);
        maxEventSize = options.get(DebeziumJsonOptions.MAX_EVENT_SIZE);
        skipped = context.metricGroup().counter("numEventsWithoutChange");
        lostValues = new LostValues(context);
    }

    static TableId parseTable(String name) {
        List<String> parts = List.of(name.split("\\.", -1));
        int count = parts.size();
        checkArgument(
                count <= 3 && !parts.contains(""),
                "default-table must be TABLE, DATABASE.TABLE or DATABASE.SCHEMA.TABLE, not '%s'.",
                name);
        return TableId.of(
                count > 1 ? parts.get(0) : null,
                count > 2 ? parts.get(1) : null,
                parts.get(count - 1));
    }

    void decode(@Nullable String value, ChangeDecoder.Output out) {
        String text = value == null ? "" : value;
        checkSize(text.length());
        decode(reader.read(JsonInput.of(text, characters)), null, out);
    }

    void decode(byte @Nullable [] key, byte @Nullable [] value, ChangeDecoder.Output out) {
        byte[] bytes = value == null ? new byte[0] : value;
        checkSize(bytes.length + (key == null ? 0L : key.length));
        decode(reader.read(JsonInput.of(bytes)), key, out);
    }

    private void checkSize(long size) {
        if (size > maxEventSize.getBytes()) {
            throw new BadInputException(
                    "The event is larger than the limit of "
                            + maxEventSize
                            + ". Raise max-event-size, or leave large columns out with"
                            + " column.exclude.list in Debezium.");
        }
    }

    private void decode(DebeziumEvent event, byte @Nullable [] key, ChangeDecoder.Output out) {
        if (event.carriesNoChange() || "m".equals(event.op)) {
            skipped.inc();
            return;
        }
        if (event.op == null) {
            throw new BadInputException(
                    "The event has no \"op\", so it is not a Debezium change event. Send the whole"
                            + " envelope, without the ExtractNewRecordState transform.");
        }
        TableId table = tableOf(event);
        switch (event.op) {
            case "c":
            case "r":
                event.before = null;
                emitRows(table, event, key, RowKind.INSERT, out);
                break;
            case "u":
                emitRows(table, event, key, RowKind.UPDATE_AFTER, out);
                break;
            case "d":
                event.after = null;
                emitRows(table, event, key, RowKind.DELETE, out);
                break;
            case "t":
                out.truncate(table);
                break;
            default:
                throw new BadInputException(
                        String.format(
                                "Table %s: the op %s is none of Debezium's c, r, u, d, t and m."
                                        + " Check what wrote the event.",
                                table, BadValueException.show(event.op)));
        }
    }

    private TableId tableOf(DebeziumEvent event) {
        if (event.table != null) {
            return TableId.of(event.database, event.schemaName, event.table);
        }
        if (defaultTable == null) {
            throw new BadInputException(
                    "The event has no \"table\" in its \"source\". Keep Debezium's source block, or"
                            + " set default-table.");
        }
        return defaultTable;
    }

    private void emitRows(
            TableId table,
            DebeziumEvent event,
            byte @Nullable [] keyBytes,
            RowKind kind,
            ChangeDecoder.Output out) {
        RawRow key = keyBytes == null ? null : reader.readKey(JsonInput.of(keyBytes));
        RawRow before = event.before == null || event.before.size() == 0 ? null : event.before;
        RawRow after = event.after;
        if (kind == RowKind.DELETE) {
            if (before == null && key == null) {
                throw new BadInputException(
                        "Table "
                                + table
                                + ": a delete has no \"before\" and no key, so its row is not"
                                + " known. Have the source log old rows (REPLICA IDENTITY in"
                                + " PostgreSQL), or pass the record's key.");
            }
        } else if (after == null || after.size() == 0) {
            throw new BadInputException(
                    String.format(
                            "Table %s: an event with the op \"%s\" has no row in \"after\". Check"
                                    + " what wrote the event.",
                            table, event.op));
        }

        EventLayout current = layouts.current(table);
        EventLayout layout = layoutOf(table, current, event.schema, key, before, after);
        @Nullable Object[] oldValues = before == null ? null : valuesOf(before, layout, true);
        Instant time = event.sourceTime();
        if (after == null) {
            out.emit(removalOf(kind, oldValues, key, layout, event).withSourceTime(time));
        } else {
            @Nullable Object[] newValues = valuesOf(after, layout, false);
            if (oldValues != null) {
                fillUnavailable(after, newValues, oldValues, layout);
                Change old = removalOf(RowKind.UPDATE_BEFORE, oldValues, key, layout, event);
                out.emit(old.withSourceTime(time));
            }
            out.emit(changeOf(kind, newValues, key, layout).withSourceTime(time));
            if (kind == RowKind.INSERT) {
                reportLost(after, newValues, layout);
            }
        }
        if (layout != current) {
            layouts.keep(layout);
        }
    }

    private EventLayout layoutOf(
            TableId table,
            @Nullable EventLayout current,
            @Nullable EventSchema schema,
            @Nullable RawRow key,
            @Nullable RawRow before,
            @Nullable RawRow after) {
        List<String> keyNames = current == null ? List.of() : current.schema.getPrimaryKey();
        if (key != null) {
            keyNames = new ArrayList<>(key.size());
            for (int i = 0; i < key.size(); i++) {
                keyNames.add(key.name(i));
            }
        }
        if (schema != null && !schema.columns.isEmpty()) {
            return layouts.described(table, current, schema, keyNames);
        }
        decodeDecimals(key);
        decodeDecimals(before);
        decodeDecimals(after);
        EventLayout layout = layouts.cumulative(table, current, keyNames, before, after);
        return key == null ? layout : layouts.cumulative(table, layout, keyNames, key, null);
    }

    private static void decodeDecimals(@Nullable RawRow row) {
        if (row != null) {
            row.decodeDecimals();
        }
    }

    private @Nullable Object[] valuesOf(RawRow row, EventLayout layout, boolean oldImage) {
        @Nullable Object[] values = absent(layout);
        for (int i = 0; i < row.size(); i++) {
            int column = layout.indexOf(row.name(i), i);
            if (column < 0 || values[column] != Change.ABSENT) {
                String problem = column < 0 ? "not in the event's schema" : "in the row twice";
                throw new BadInputException(
                        String.format(
                                "Table %s, column %s: it is %s. Check what wrote the event.",
                                layout.schema.getId(), row.name(i), problem));
            }
            values[column] = convert(row.value(i), layout, column, oldImage);
        }
        return values;
    }

    private @Nullable Object convert(
            @Nullable Object value, EventLayout layout, int column, boolean oldImage) {
        if (value == null) {
            return null;
        }
        if (placeholder.matches(value)) {
            return Change.ABSENT;
        }
        try {
            return requireNonNull(layout.field(column).type).convert(value);
        } catch (BadValueException e) {
            // Ignore an old value that Db2 cannot store, so that the change that removes it works.
            if (oldImage && e.isWellFormed()) {
                return Change.ABSENT;
            }
            throw e.at(layout.schema.getId(), layout.field(column).column.getName());
        }
    }

    /** Builds a change, and takes the key columns that the image lacks from the record's key. */
    private Change changeOf(
            RowKind kind,
            @Nullable Object @Nullable [] image,
            @Nullable RawRow key,
            EventLayout layout) {
        @Nullable Object[] values = image == null ? absent(layout) : image;
        for (int i = 0; key != null && i < key.size(); i++) {
            int column = layout.indexOf(key.name(i), i);
            if (values[column] == Change.ABSENT) {
                values[column] = convert(key.value(i), layout, column, false);
            }
        }
        return Change.of(layout.schema, kind, values);
    }

    private Change removalOf(
            RowKind kind,
            @Nullable Object @Nullable [] image,
            @Nullable RawRow key,
            EventLayout layout,
            DebeziumEvent event) {
        Change change = changeOf(kind, image, key, layout);
        // PostgreSQL logs only the old key by default, and only a schema tells what fills the rest.
        return event.fromPostgres && layout.origin == null ? change.withUnknownFillers() : change;
    }

    /**
     * Copies unchanged values from the old image, since a row whose key changes needs them all. If
     * the old image has only a filler for a placeholder, neither image has the value.
     */
    private void fillUnavailable(
            RawRow after,
            @Nullable Object[] newValues,
            @Nullable Object[] oldValues,
            EventLayout layout) {
        for (int column = 0; column < newValues.length; column++) {
            if (newValues[column] != Change.ABSENT) {
                continue;
            }
            Column described = layout.field(column).column;
            if (!Fillers.isEmptyOrDefault(oldValues[column], described)) {
                newValues[column] = oldValues[column];
            } else if (after.indexOf(described.getName()) >= 0) {
                oldValues[column] = Change.ABSENT;
            }
        }
    }

    private void reportLost(RawRow inserted, @Nullable Object[] values, EventLayout layout) {
        for (int i = 0; i < inserted.size(); i++) {
            if (values[layout.indexOf(inserted.name(i), i)] == Change.ABSENT) {
                lostValues.report(layout.schema.getId(), inserted.name(i));
            }
        }
    }

    private static @Nullable Object[] absent(EventLayout layout) {
        Object[] values = new Object[layout.size()];
        Arrays.fill(values, Change.ABSENT);
        return values;
    }
}
