// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.row;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.field.FlinkTypes;
import io.github.flinkdb2.internal.field.RowDataDecoder;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/**
 * Decoders for changelogs of {@link RowData} and {@link Row}, each for one table.
 *
 * <p>Arrays, maps and nested rows become JSON text. Intervals become a number of months or of
 * milliseconds. If you give no key columns, the sink uses the key from {@code setPrimaryKey}, or
 * else the primary key of the existing Db2 table.
 */
@PublicEvolving
public final class RowDecoders {
    private RowDecoders() {}

    public static ChangeDecoder<RowData> forRowData(
            TableId table, RowType type, String... keyColumns) {
        return new RowDataDecoder(table, type, List.of(keyColumns), type.getFieldNames());
    }

    public static ChangeDecoder<Row> forRow(TableId table, RowType type, String... keyColumns) {
        return forRow(FlinkTypes.schemaOf(table, type, List.of(keyColumns)));
    }

    /**
     * A row that has all the columns' names is read by name, and any other by position. A row from
     * {@link Row#withNames()} may leave columns out: they keep their values in Db2.
     */
    public static ChangeDecoder<Row> forRow(TableSchema schema) {
        return new RowDecoder(schema);
    }
}
