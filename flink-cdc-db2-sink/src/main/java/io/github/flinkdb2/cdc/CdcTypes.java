// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.JsonText;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.flink.cdc.common.data.ArrayData;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.MapData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimeData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.ZonedTimestampData;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeChecks;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.jspecify.annotations.Nullable;

/** Converts Flink CDC's columns and values to the sink's. */
final class CdcTypes {
    private CdcTypes() {}

    static Column columnOf(org.apache.flink.cdc.common.schema.Column source) {
        Column column = Column.of(source.getName(), typeOf(source.getType()));
        return ColumnDefaults.addTo(
                source.getType().isNullable() ? column : column.notNull(), source);
    }

    private static ColumnType typeOf(DataType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return ColumnType.BOOLEAN;
            case TINYINT:
            case SMALLINT:
                return ColumnType.SMALLINT;
            case INTEGER:
                return ColumnType.INTEGER;
            case BIGINT:
                return ColumnType.BIGINT;
            case DECIMAL:
                return ColumnType.decimal(
                        DataTypeChecks.getPrecision(type), DataTypeChecks.getScale(type));
            case FLOAT:
                return ColumnType.REAL;
            case DOUBLE:
                return ColumnType.DOUBLE;
            case CHAR:
            case VARCHAR:
                return sized(type, ColumnType::string, ColumnType.STRING);
            case BINARY:
            case VARBINARY:
                return sized(type, ColumnType::bytes, ColumnType.BYTES);
            case DATE:
                return ColumnType.DATE;
            case TIME_WITHOUT_TIME_ZONE:
                return ColumnType.TIME;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return ColumnType.timestamp(DataTypeChecks.getPrecision(type));
            case TIMESTAMP_WITH_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return ColumnType.instant(DataTypeChecks.getPrecision(type));
            default:
                if (type.is(DataTypeFamily.CONSTRUCTED) || Variants.isVariant(type)) {
                    return ColumnType.TEXT;
                }
                throw new BadInputException(
                        "The type " + type + " has no form in Db2. Cast it in a transform.");
        }
    }

    private static ColumnType sized(
            DataType type, IntFunction<ColumnType> withLength, ColumnType unlimited) {
        int length = DataTypeChecks.getLength(type);
        return length == Integer.MAX_VALUE ? unlimited : withLength.apply(length);
    }

    /** Reads a field, with nested values as JSON text. An unreadable field is bad input. */
    static Function<RecordData, @Nullable Object> readerOf(
            TableId table, Schema schema, int position) {
        DataType type = schema.getColumnDataTypes().get(position);
        String name = schema.getColumnNames().get(position);
        Function<RecordData, @Nullable Object> reader = fieldReader(type, position);
        return record -> {
            try {
                return JsonText.ifNested(reader.apply(record));
            } catch (RuntimeException e) {
                String remedy =
                        SentFields.mayBeAnyNumeric(type)
                                ? "For PostgreSQL's numeric, start the pipeline anew with"
                                        + " debezium.decimal.handling.mode: string in its source."
                                : "Change the column's type in the source, or leave the column out"
                                        + " with a transform's projection.";
                throw new BadInputException(
                        String.format(
                                "Table %s: column %s: Flink CDC declares it as %s, but sent a value"
                                        + " that is not of that type. %s",
                                table, name, type.nullable(), remedy),
                        e);
            }
        };
    }

    private static Function<RecordData, @Nullable Object> fieldReader(DataType type, int position) {
        RecordData.FieldGetter getter = SentFields.getterOf(type, position);
        UnaryOperator<Object> converter = converterOf(type);
        return record -> {
            Object value = getter.getFieldOrNull(record);
            return value == null ? null : converter.apply(value);
        };
    }

    private static UnaryOperator<Object> converterOf(DataType type) {
        switch (type.getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return Object::toString;
            case DECIMAL:
                return value -> ((DecimalData) value).toBigDecimal();
            case DATE:
                return CdcTypes::dateOf;
            case TIME_WITHOUT_TIME_ZONE:
                return CdcTypes::timeOf;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return value -> ((TimestampData) value).toLocalDateTime();
            case TIMESTAMP_WITH_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return CdcTypes::instantOf;
            case ARRAY:
                Function<ArrayData, List<@Nullable Object>> elements =
                        elementsOf(type.getChildren().get(0));
                return value ->
                        value instanceof ArrayData
                                ? elements.apply((ArrayData) value)
                                : value.toString();
            case MAP:
                return mapConverter(type.getChildren().get(0), type.getChildren().get(1));
            case ROW:
                return rowConverter((RowType) type);
            default:
                return Variants.isVariant(type)
                        ? value -> new JsonText.Verbatim(Variants.toJson(value))
                        : value -> value;
        }
    }

    private static Instant instantOf(Object value) {
        if (value instanceof TimestampData) {
            return ((TimestampData) value).toLocalDateTime().toInstant(ZoneOffset.UTC);
        }
        return value instanceof ZonedTimestampData
                ? ((ZonedTimestampData) value).toInstant()
                : ((LocalZonedTimestampData) value).toInstant();
    }

    /** Inside an array, dates and times are plain numbers. */
    private static LocalDate dateOf(Object value) {
        return value instanceof Integer
                ? DateData.fromEpochDay((Integer) value).toLocalDate()
                : ((DateData) value).toLocalDate();
    }

    private static LocalTime timeOf(Object value) {
        return value instanceof Integer
                ? TimeData.fromMillisOfDay((Integer) value).toLocalTime()
                : ((TimeData) value).toLocalTime();
    }

    private static Function<ArrayData, List<@Nullable Object>> elementsOf(DataType type) {
        // An array has no getter for instants, and stores them as it stores timestamps.
        DataType stored = type.is(DataTypeFamily.TIMESTAMP) ? DataTypes.TIMESTAMP(9) : type;
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(stored.nullable());
        UnaryOperator<Object> converter = converterOf(type);
        return array -> {
            List<@Nullable Object> elements = new ArrayList<>(array.size());
            for (int i = 0; i < array.size(); i++) {
                Object element = getter.getElementOrNull(array, i);
                elements.add(element == null ? null : converter.apply(element));
            }
            return elements;
        };
    }

    private static UnaryOperator<Object> mapConverter(DataType keyType, DataType valueType) {
        Function<ArrayData, List<@Nullable Object>> keysOf = elementsOf(keyType);
        Function<ArrayData, List<@Nullable Object>> valuesOf = elementsOf(valueType);
        return map -> {
            Iterator<@Nullable Object> values =
                    valuesOf.apply(((MapData) map).valueArray()).iterator();
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            keysOf.apply(((MapData) map).keyArray())
                    .forEach(key -> entries.put(key, values.next()));
            return entries;
        };
    }

    private static UnaryOperator<Object> rowConverter(RowType type) {
        Map<String, Function<RecordData, @Nullable Object>> readers = new LinkedHashMap<>();
        for (int i = 0; i < type.getFieldCount(); i++) {
            readers.put(type.getFieldNames().get(i), fieldReader(type.getTypeAt(i), i));
        }
        return row -> {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            readers.forEach((name, reader) -> fields.put(name, reader.apply((RecordData) row)));
            return fields;
        };
    }
}
