// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.debezium.EventLayout.Field;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.FieldType;
import io.github.flinkdb2.internal.field.NumberFields;
import io.github.flinkdb2.internal.field.StringFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the layout for each event. A table keeps the same instance until its schema changes. */
final class EventLayouts {
    private static final Logger LOG = LoggerFactory.getLogger(EventLayouts.class);

    private final Map<TableId, EventLayout> layouts;
    private final Set<TableId> warned;
    private final List<ColumnDeclaration> declarations;
    private final SchemalessTypes schemaless;
    private final BinaryEncoding binaryMode;
    private final TimeClamping clamping;
    private final UnavailableValues placeholder;
    private final ChangeDecoder.Context context;

    EventLayouts(
            ReadableConfig options,
            List<ColumnDeclaration> declarations,
            UnavailableValues placeholder,
            ChangeDecoder.Context context) {
        this.declarations = declarations;
        this.schemaless = new SchemalessTypes(options);
        this.binaryMode = options.get(DebeziumJsonOptions.BINARY_HANDLING_MODE).encoding();
        this.clamping = options.get(DebeziumJsonOptions.CLAMP_TIMES);
        this.placeholder = placeholder;
        this.context = context;
        this.layouts = new RecentlyUsed<>(context.maxCachedTables());
        this.warned = Collections.newSetFromMap(new RecentlyUsed<>(context.maxCachedTables()));
    }

    @Nullable EventLayout current(TableId table) {
        return layouts.get(table);
    }

    /** Call this only after the event is decoded, so that a bad event adds no columns. */
    void keep(EventLayout layout) {
        layouts.put(layout.schema.getId(), layout);
    }

    /** Returns the layout for an event with a schema. */
    EventLayout described(
            TableId table, @Nullable EventLayout current, EventSchema schema, List<String> key) {
        if (current != null
                && current.origin == schema
                && current.schema.getPrimaryKey().equals(key)) {
            return current;
        }
        List<Field> fields = new ArrayList<>();
        for (FieldSchema field : schema.columns) {
            FieldType type;
            try {
                type = typeOf(table, schema, field);
            } catch (BadValueException e) {
                throw e.at(table, field.field);
            }
            Column column = type.column(field.field, field.optional, field.defaultValue);
            fields.add(new Field(column, type, false));
        }
        return new EventLayout(table, fields, key, schema, current);
    }

    /**
     * A declared type overrides a plain Connect type, but bytes stay binary. It overrides a logical
     * type only to store a time as a BIGINT.
     */
    private FieldType typeOf(TableId table, EventSchema schema, FieldSchema field) {
        if (field.resolved != null) {
            return field.resolved;
        }
        FieldType described = schema.typeOf(field, binaryMode, clamping);
        FieldType declared = declared(table, field.field);
        if (declared == null) {
            return described;
        }
        ColumnType.Kind kind = described.columnType().getKind();
        ColumnType.Kind wanted = declared.columnType().getKind();
        if (field.logicalName != null) {
            return kind == ColumnType.Kind.TIME && wanted == ColumnType.Kind.BIGINT
                    ? declared
                    : described;
        }
        if (field.type.equals("bytes")) {
            boolean binary = wanted == ColumnType.Kind.BYTES || wanted == ColumnType.Kind.BLOB;
            return binary
                    ? StringFields.bytes(declared.columnType(), BinaryEncoding.BYTES)
                    : described;
        }
        return declared;
    }

    /** Without a schema, the layout has all columns seen so far and those that these rows add. */
    EventLayout cumulative(
            TableId table,
            @Nullable EventLayout current,
            List<String> key,
            @Nullable RawRow first,
            @Nullable RawRow second) {
        if (current != null
                && current.origin == null
                && holds(current, first)
                && holds(current, second)
                && current.schema.getPrimaryKey().equals(key)) {
            return current;
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        for (int i = 0; current != null && i < current.size(); i++) {
            Field field = current.field(i);
            fields.put(field.column.getName(), field);
        }
        add(table, second, fields);
        add(table, first, fields);
        for (String name : key) {
            fields.computeIfAbsent(name, missing -> firstSeen(table, missing));
        }
        return new EventLayout(table, fields.values(), key, null, current);
    }

    private boolean holds(EventLayout layout, @Nullable RawRow row) {
        for (int i = 0; row != null && i < row.size(); i++) {
            int column = layout.indexOf(row.name(i), i);
            if (column < 0 || outgrows(layout.field(column), row.value(i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether this is the first real value of a column, or a number that BIGINT cannot hold. */
    private boolean outgrows(Field field, @Nullable Object value) {
        if (!field.mayWiden || value == null) {
            return false;
        }
        if (field.type == null) {
            return !placeholder.matches(value);
        }
        if (!(value instanceof Number) || NumberFields.isLong(value)) {
            return false;
        }
        try {
            NumberFields.toLong(value);
            return false;
        } catch (BadValueException e) {
            return true;
        }
    }

    private void add(TableId table, @Nullable RawRow row, Map<String, Field> fields) {
        for (int i = 0; row != null && i < row.size(); i++) {
            String name = row.name(i);
            Object value = row.value(i);
            Field field = fields.computeIfAbsent(name, missing -> firstSeen(table, missing));
            if (value != null && outgrows(field, value)) {
                warnOfPlainTypes(table, name);
                fields.put(name, ofTarget(table, name, SchemalessTypes.plainTypeOf(value)));
            }
        }
    }

    private Field firstSeen(TableId table, String name) {
        FieldType declared = declared(table, name);
        if (declared != null) {
            return new Field(Column.of(name, declared.columnType()), declared, false);
        }
        return context.targetType(table, name)
                .map(type -> ofTarget(table, name, type))
                .orElseGet(() -> new Field(Column.of(name, ColumnType.NULL), null, true));
    }

    /**
     * Types inferred from JSON also pass through here. After a restart they are read from the Db2
     * table, and must then be decoded in the same way.
     */
    private Field ofTarget(TableId table, String name, ColumnType target) {
        FieldType type = clamping.applyTo(schemaless.ofTarget(target, table, name));
        return new Field(
                Column.of(name, type.columnType()), type, target.equals(ColumnType.BIGINT));
    }

    private @Nullable FieldType declared(TableId table, String column) {
        for (ColumnDeclaration declaration : declarations) {
            if (declaration.covers(table, column)) {
                return clamping.applyTo(requireNonNull(schemaless.declared(declaration.type())));
            }
        }
        return null;
    }

    private void warnOfPlainTypes(TableId table, String column) {
        if (warned.add(table)) {
            LOG.warn(
                    "The events of {} carry no schema, so columns such as {} get plain JSON types:"
                        + " dates and times will arrive as numbers, and decimals and binary values"
                        + " as base64. To have them decoded, send the events with their schema,"
                        + " create the Db2 table first, or declare column-types.",
                    table,
                    column);
        }
    }
}
