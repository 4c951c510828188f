// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.JsonText;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.data.ArrayData;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.MapData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimeData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.ZonedTimestampData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeChecks;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.RowType;
import org.jspecify.annotations.Nullable;

/** Converts Flink CDC's columns and values to the sink's. */
final class CdcTypes {
    private static final Pattern NOW =
            Pattern.compile("(?i)(current_timestamp|localtimestamp|now)(\\(\\d?\\))?");

    /** Matches a default that is a function call or a cast, which only the source can evaluate. */
    private static final Pattern EXPRESSION = Pattern.compile("\\)$|::");

    private CdcTypes() {}

    static Column columnOf(org.apache.flink.cdc.common.schema.Column source) {
        ColumnType type = typeOf(source.getType());
        Column column = Column.of(source.getName(), type);
        column = source.getType().isNullable() ? column : column.notNull();
        String text = source.getDefaultValueExpression();
        if (text == null) {
            return column;
        } else if (source.getType().is(DataTypeFamily.TIMESTAMP) && NOW.matcher(text).matches()) {
            return column.withDefaultNow();
        }
        // The default's text gives no time zone for an instant, and no fixed encoding for bytes.
        boolean constant =
                !EXPRESSION.matcher(text).find()
                        && type.getKind() != ColumnType.Kind.INSTANT
                        && type.getKind() != ColumnType.Kind.BYTES;
        return constant ? column.withDefault(text) : column;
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

    /** Reads a field, with nested values as JSON text. */
    static Function<RecordData, @Nullable Object> readerOf(DataType type, int position) {
        Function<RecordData, @Nullable Object> reader = fieldReader(type, position);
        return record -> JsonText.ifNested(reader.apply(record));
    }

    private static Function<RecordData, @Nullable Object> fieldReader(DataType type, int position) {
        // Flink CDC puts nulls into NOT NULL fields too, and their getter would read them as zero.
        RecordData.FieldGetter getter = RecordData.createFieldGetter(type.nullable(), position);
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
                return value -> ((ZonedTimestampData) value).toInstant();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return value -> ((LocalZonedTimestampData) value).toInstant();
            case ARRAY:
                Function<ArrayData, List<@Nullable Object>> elements =
                        elementsOf(type.getChildren().get(0));
                return value -> elements.apply((ArrayData) value);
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
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.nullable());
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
