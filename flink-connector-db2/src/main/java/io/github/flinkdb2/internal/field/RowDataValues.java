// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.Change;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Copies values out of Flink's internal data structures, which the caller may reuse. */
final class RowDataValues {
    /** Converts a value that is not null. Nested values become maps and lists. */
    private interface Converter extends Serializable {
        Object convert(Object value);

        default @Nullable Object convertNullable(@Nullable Object value) {
            return value == null ? null : convert(value);
        }
    }

    private RowDataValues() {}

    /** Reads one field of a row as a value of a {@link Change}. */
    static RowData.FieldGetter columnReader(LogicalType type, int position) {
        RowData.FieldGetter field = fieldReader(type, position);
        // Scalar types skip the test for nested values, which costs more than reading them.
        return type.is(LogicalTypeFamily.PREDEFINED)
                ? field
                : row -> JsonText.ifNested(field.getFieldOrNull(row));
    }

    private static RowData.FieldGetter fieldReader(LogicalType type, int position) {
        if (type.is(LogicalTypeRoot.NULL)) {
            return row -> null;
        }
        // The commonest types take one call, as a chain of getters costs more than the reading.
        switch (type.getTypeRoot()) {
            case VARCHAR:
                return row -> row.isNullAt(position) ? null : textOf(row.getString(position));
            case INTEGER:
                return row -> row.isNullAt(position) ? null : row.getInt(position);
            case BIGINT:
                return row -> row.isNullAt(position) ? null : row.getLong(position);
            case DOUBLE:
                return row -> row.isNullAt(position) ? null : row.getDouble(position);
            default:
                break;
        }
        // The getter of a NOT NULL type would read a null as zero.
        RowData.FieldGetter getter = RowData.createFieldGetter(type.copy(true), position);
        Converter converter = converterOf(type);
        return row -> converter.convertNullable(getter.getFieldOrNull(row));
    }

    private static Converter converterOf(LogicalType type) {
        switch (type.getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return value -> textOf((StringData) value);
            case DECIMAL:
                return value -> ((DecimalData) value).toBigDecimal();
            case DATE:
                return value -> LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE:
                return value ->
                        LocalTime.ofNanoOfDay(TimeUnit.MILLISECONDS.toNanos((Integer) value));
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return value -> ((TimestampData) value).toLocalDateTime();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return value -> ((TimestampData) value).toInstant();
            case RAW:
                return raw((RawType<?>) type);
            case DISTINCT_TYPE:
                return converterOf(((DistinctType) type).getSourceType());
            case ARRAY:
                return array(type.getChildren().get(0));
            case MULTISET:
                return map(type.getChildren().get(0), new IntType());
            case MAP:
                return map(type.getChildren().get(0), type.getChildren().get(1));
            case ROW:
            case STRUCTURED_TYPE:
                return row(type);
            default:
                return FlinkTypes.isVariant(type)
                        ? value -> new JsonText.Verbatim(value.toString())
                        : value -> value;
        }
    }

    /** The JDK decodes UTF-8 several times as fast as Flink does. */
    private static String textOf(StringData text) {
        boolean encoded =
                text instanceof BinaryStringData
                        && ((BinaryStringData) text).getJavaObject() == null;
        return encoded ? new String(text.toBytes(), StandardCharsets.UTF_8) : text.toString();
    }

    @SuppressWarnings("unchecked")
    private static <T> Converter raw(RawType<T> type) {
        TypeSerializer<T> serializer = type.getTypeSerializer().duplicate();
        return value -> ((RawValueData<T>) value).toBytes(serializer);
    }

    private static Converter array(LogicalType elementType) {
        ArrayData.ElementGetter getter =
                elementType.is(LogicalTypeRoot.NULL)
                        ? (array, i) -> null
                        : ArrayData.createElementGetter(elementType.copy(true));
        Converter converter = converterOf(elementType);
        return value -> {
            ArrayData array = (ArrayData) value;
            List<@Nullable Object> elements = new ArrayList<>(array.size());
            for (int i = 0; i < array.size(); i++) {
                elements.add(converter.convertNullable(getter.getElementOrNull(array, i)));
            }
            return elements;
        };
    }

    private static Converter map(LogicalType keyType, LogicalType valueType) {
        Converter keysOf = array(keyType);
        Converter valuesOf = array(valueType);
        return value -> {
            List<?> keys = (List<?>) keysOf.convert(((MapData) value).keyArray());
            List<?> values = (List<?>) valuesOf.convert(((MapData) value).valueArray());
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                map.put(keys.get(i), values.get(i));
            }
            return map;
        };
    }

    private static Converter row(LogicalType type) {
        String[] names = LogicalTypeChecks.getFieldNames(type).toArray(new String[0]);
        List<LogicalType> types = LogicalTypeChecks.getFieldTypes(type);
        RowData.FieldGetter[] fields = new RowData.FieldGetter[names.length];
        Arrays.setAll(fields, i -> fieldReader(types.get(i), i));
        return value -> {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 0; i < names.length; i++) {
                row.put(names[i], fields[i].getFieldOrNull((RowData) value));
            }
            return row;
        };
    }
}
