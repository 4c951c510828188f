// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.ColumnFilter;
import io.github.flinkdb2.internal.field.Fillers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns the rows of an event into changes, whatever format they were read from. */
final class EventChanges {
    private final UnavailableValues placeholder;
    private final EventLayouts layouts;
    private final LostValues lostValues;
    private final @Nullable ColumnFilter filter;

    EventChanges(
            ReadableConfig options,
            List<ColumnDeclaration> declarations,
            @Nullable ColumnFilter filter,
            LostValues lostValues,
            ChangeDecoder.Context context) {
        this.placeholder = new UnavailableValues(options);
        this.layouts = new EventLayouts(options, declarations, placeholder, context);
        this.lostValues = lostValues;
        this.filter = filter;
    }

    void emit(
            TableId table,
            DebeziumEvent event,
            @Nullable RawRow key,
            RowKind kind,
            ChangeDecoder.Output out) {
        RawRow before = event.before == null || event.before.size() == 0 ? null : event.before;
        RawRow after = event.after;
        checkRows(table, event, kind == RowKind.DELETE, before != null || key != null);
        leaveOut(table, before);
        leaveOut(table, after);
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

    private static void checkRows(
            TableId table, DebeziumEvent event, boolean deletes, boolean knowsOldRow) {
        if (deletes && !knowsOldRow) {
            throw new BadInputException(
                    "Table "
                            + table
                            + ": a delete has no \"before\" and no key, so its row is not"
                            + " known. Have the source log old rows (REPLICA IDENTITY in"
                            + " PostgreSQL), or pass the record's key.");
        } else if (!deletes && (event.after == null || event.after.size() == 0)) {
            throw new BadInputException(
                    String.format(
                            "Table %s: an event with the op \"%s\" has no row in \"after\". Check"
                                    + " what wrote the event.",
                            table, event.op));
        }
    }

    /** A value that is not wanted must not make its row bad. */
    private void leaveOut(TableId table, @Nullable RawRow row) {
        if (row != null && filter != null) {
            row.removeIf(filter.keptOf(table).negate());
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
