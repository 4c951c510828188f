// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.EventLimits;
import io.github.flinkdb2.internal.field.FieldType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's schema, with the meaning of each column. Immutable. */
final class EventLayout {
    final TableSchema schema;

    /** The schema block that this was made from, or null for events without one. */
    final @Nullable EventSchema origin;

    private final String[] names;

    /** Null for a column that has been nothing but null. */
    private final @Nullable FieldType[] types;

    /** Columns whose type only follows from values, and may have to grow with them. */
    private final boolean[] open;

    private final Map<String, Integer> indexes = new HashMap<>();

    /** A column and its meaning. */
    static final class Field {
        final Column column;
        final @Nullable FieldType type;
        final boolean open;

        Field(Column column, @Nullable FieldType type, boolean open) {
            this.column = column;
            this.type = type;
            this.open = open;
        }
    }

    /** Keeps {@code previous} as its schema if nothing in it has changed. */
    EventLayout(
            TableId table,
            List<Field> fields,
            List<String> key,
            @Nullable EventSchema origin,
            @Nullable TableSchema previous) {
        if (fields.size() > EventLimits.COLUMNS) {
            throw new BadInputException(
                    "Table "
                            + table
                            + " has more columns than the limit of "
                            + EventLimits.COLUMNS
                            + ". Leave some out with column.exclude.list in Debezium.");
        }
        this.origin = origin;
        names = new String[fields.size()];
        types = new FieldType[fields.size()];
        open = new boolean[fields.size()];
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            Field field = fields.get(i);
            columns.add(field.column);
            // The parser interns names too, so that comparing them is comparing references.
            names[i] = field.column.getName().intern();
            types[i] = field.type;
            open[i] = field.open;
            if (names[i].isEmpty() || indexes.put(names[i], i) != null) {
                throw new BadInputException(
                        "Table "
                                + table
                                + " has a column with no name, or two named "
                                + BadValueException.show(names[i])
                                + ". Check what wrote the event.");
            }
        }
        for (String name : key) {
            if (!indexes.containsKey(name)) {
                throw new BadInputException(
                        "Table "
                                + table
                                + ", column "
                                + name
                                + ": it is in the record's key but not in its value. Have Debezium"
                                + " include the column, or give the record no key.");
            }
        }
        TableSchema built = TableSchema.of(table, columns, key);
        schema = built.equals(previous) ? requireNonNull(previous) : built;
    }

    int size() {
        return names.length;
    }

    /** The index of a column, which is usually {@code likely}, or -1. */
    int indexOf(String name, int likely) {
        return likely < names.length && names[likely].equals(name)
                ? likely
                : indexes.getOrDefault(name, -1);
    }

    @Nullable FieldType type(int column) {
        return types[column];
    }

    boolean isOpen(int column) {
        return open[column];
    }

    Field field(int column) {
        return new Field(schema.getColumns().get(column), types[column], open[column]);
    }
}
