// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** The column type for each of Flink's logical types. */
@Internal
public final class FlinkTypes {
    private FlinkTypes() {}

    public static TableSchema schemaOf(TableId table, RowType row, List<String> key) {
        for (String name : key) {
            checkArgument(
                    row.getFieldIndex(name) >= 0,
                    "The key column %s is not among the columns of %s: %s.",
                    name,
                    table,
                    row.getFieldNames());
        }
        List<Column> columns = new ArrayList<>();
        for (RowType.RowField field : row.getFields()) {
            ColumnType type = columnTypeOf(field.getType());
            if (type == null) {
                throw new IllegalArgumentException(
                        String.format(
                                "Table %s, column %s: the type %s has no form in Db2. Cast it to"
                                        + " another type.",
                                table, field.getName(), field.getType().asSummaryString()));
            }
            Column column = Column.of(field.getName(), type);
            columns.add(field.getType().isNullable() ? column : column.notNull());
        }
        return TableSchema.of(table, columns, key);
    }

    /** Compares the name, because Flink 1.20 has no constant for VARIANT. */
    static boolean isVariant(LogicalType type) {
        return type.getTypeRoot().name().equals("VARIANT");
    }

    private static @Nullable ColumnType columnTypeOf(LogicalType type) {
        switch (type.getTypeRoot()) {
            case NULL:
                return ColumnType.NULL;
            case BOOLEAN:
                return ColumnType.BOOLEAN;
            case TINYINT:
            case SMALLINT:
                return ColumnType.SMALLINT;
            case INTEGER:
            case INTERVAL_YEAR_MONTH:
                return ColumnType.INTEGER;
            case BIGINT:
            case INTERVAL_DAY_TIME:
                return ColumnType.BIGINT;
            case DECIMAL:
                return ColumnType.decimal(
                        LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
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
            case RAW:
                return ColumnType.BLOB;
            case DATE:
                return ColumnType.DATE;
            case TIME_WITHOUT_TIME_ZONE:
                return ColumnType.TIME;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return ColumnType.timestamp(LogicalTypeChecks.getPrecision(type));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
            case TIMESTAMP_WITH_TIME_ZONE:
                return ColumnType.instant(LogicalTypeChecks.getPrecision(type));
            case DISTINCT_TYPE:
                return columnTypeOf(((DistinctType) type).getSourceType());
            case ARRAY:
            case MULTISET:
            case MAP:
            case ROW:
            case STRUCTURED_TYPE:
                return type.getChildren().stream().allMatch(child -> columnTypeOf(child) != null)
                        ? ColumnType.TEXT
                        : null;
            default:
                return isVariant(type) ? ColumnType.TEXT : null;
        }
    }

    private static ColumnType sized(
            LogicalType type, IntFunction<ColumnType> withLength, ColumnType unlimited) {
        int length = LogicalTypeChecks.getLength(type);
        return length == Integer.MAX_VALUE ? unlimited : withLength.apply(length);
    }
}
