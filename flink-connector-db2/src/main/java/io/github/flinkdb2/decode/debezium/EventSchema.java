// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.ConnectTypes;
import io.github.flinkdb2.internal.field.FieldType;
import io.github.flinkdb2.internal.field.StringFields;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What an event's schema block says about its rows. */
final class EventSchema {
    private static final Pattern MYSQL =
            Pattern.compile("io\\.debezium\\.connector\\.(mysql|mariadb)\\..*");
    private static final Pattern FINER_THAN_MICROS =
            Pattern.compile("io\\.debezium\\.connector\\.(oracle|sqlserver)\\..*");

    /** Empty where the block describes no row. */
    final List<FieldSchema> columns;

    private final String sourceName;

    EventSchema(FieldSchema envelope) {
        FieldSchema row = envelope.child("after");
        if (row == null) {
            row = envelope.child("before");
        }
        FieldSchema source = envelope.child("source");
        this.columns = row == null ? List.of() : row.fields;
        this.sourceName = source == null || source.logicalName == null ? "" : source.logicalName;
    }

    private EventSchema(List<FieldSchema> columns) {
        this.columns = columns;
        this.sourceName = "";
    }

    /** For a schema that describes a row, and not an envelope. */
    static EventSchema ofRow(FieldSchema row, Predicate<String> isMetadata) {
        return new EventSchema(
                row.fields.stream()
                        .filter(field -> !isMetadata.test(field.field))
                        .collect(Collectors.toList()));
    }

    FieldType typeOf(FieldSchema field, BinaryEncoding binaryMode, TimeClamping clamping) {
        FieldSchema items = field.items;
        if (items != null && items.logicalName != null) {
            FieldType element = typeOf(items, binaryMode, clamping);
            if (element.columnType().getKind() != ColumnType.Kind.TEXT) {
                return StringFields.arrayOf(element);
            }
        }
        return clamping.applyTo(
                ConnectTypes.of(field.type, field.logicalName, parametersOf(field), binaryMode));
    }

    /** If Debezium does not propagate the source type, infers it from the kind of connector. */
    private Map<String, String> parametersOf(FieldSchema field) {
        if (ConnectTypes.DECIMAL.equals(field.logicalName)
                && field.parameters.equals(Map.of("scale", "0"))
                && MYSQL.matcher(sourceName).matches()) {
            // A MySQL DECIMAL always has a precision, so this must be a BIGINT UNSIGNED.
            return Map.of("scale", "0", ConnectTypes.SOURCE_TYPE, "BIGINT UNSIGNED");
        }
        if (ConnectTypes.ZONED_TIMESTAMP.equals(field.logicalName)
                && field.parameters.isEmpty()
                && FINER_THAN_MICROS.matcher(sourceName).matches()) {
            return Map.of(ConnectTypes.SOURCE_SCALE, "9");
        }
        return field.parameters;
    }
}
