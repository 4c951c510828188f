// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.EventLimits;
import io.github.flinkdb2.internal.field.FieldType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's schema, with the conversion of each column's values. Immutable. */
final class EventLayout {
    final TableSchema schema;

    /** The schema block that this was made from, or null for events without one. */
    final @Nullable EventSchema origin;

    private final Field[] fields;
    private final String[] names;
    private final Map<String, Integer> indexes = new HashMap<>();

    static final class Field {
        final Column column;

        /** Null while the column has had only null values. */
        final @Nullable FieldType type;

        /** True for an undeclared BIGINT or a column with no type yet, which a value may widen. */
        final boolean mayWiden;

        Field(Column column, @Nullable FieldType type, boolean mayWiden) {
            this.column = column;
            this.type = type;
            this.mayWiden = mayWiden;
        }
    }

    /** Reuses the schema instance of {@code previous} if the new schema is equal to it. */
    EventLayout(
            TableId table,
            Collection<Field> fields,
            List<String> key,
            @Nullable EventSchema origin,
            @Nullable EventLayout previous) {
        if (fields.size() > EventLimits.COLUMNS) {
            throw new BadInputException(
                    String.format(
                            "Table %s has more columns than the limit of %s. Leave some out with"
                                    + " column.exclude.list in Debezium.",
                            table, EventLimits.COLUMNS));
        }
        this.origin = origin;
        this.fields = fields.toArray(new Field[0]);
        names = new String[fields.size()];
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            Column column = this.fields[i].column;
            columns.add(column);
            // Jackson interns names too, so equals usually needs only to compare references.
            names[i] = column.getName().intern();
            if (names[i].isEmpty() || indexes.put(names[i], i) != null) {
                throw new BadInputException(
                        String.format(
                                "Table %s has a column with no name, or two named %s. Check what"
                                        + " wrote the event.",
                                table, BadValueException.show(names[i])));
            }
        }
        for (String name : key) {
            if (!indexes.containsKey(name)) {
                throw new BadInputException(
                        String.format(
                                "Table %s, column %s: it is in the record's key but not in its"
                                    + " value. Have Debezium include the column, or give the record"
                                    + " no key.",
                                table, name));
            }
        }
        TableSchema built =
                origin == null
                        ? TableSchema.inferred(table, columns, key)
                        : TableSchema.of(table, columns, key);
        schema = previous != null && built.equals(previous.schema) ? previous.schema : built;
    }

    int size() {
        return names.length;
    }

    /** Returns the index of a column, or -1. It tries {@code likely} first to avoid a lookup. */
    int indexOf(String name, int likely) {
        return likely < names.length && names[likely].equals(name)
                ? likely
                : indexes.getOrDefault(name, -1);
    }

    Field field(int column) {
        return fields[column];
    }
}
