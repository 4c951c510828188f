// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Reads a table's records, which carry no names and no types. */
final class RecordLayout {
    private final Schema source;
    private final TableSchema schema;
    private final List<String> names;

    /**
     * The schemas by number of fields. When shards are merged, one source subtask can add a column
     * while another still sends the shorter records.
     */
    private final Map<Integer, Schema> recordSchemas = new HashMap<>();

    private final Map<Integer, List<Function<RecordData, @Nullable Object>>> readers =
            new HashMap<>();

    /** The columns that a replay has yet to add. Flink CDC fills them with null. */
    private final BitSet notYetAdded = new BitSet();

    RecordLayout(TableId table, Schema source) {
        this.source = source;
        // After it replays an add and a rename, Flink CDC has a column twice, with equal values.
        Map<String, Column> columns = new LinkedHashMap<>();
        for (org.apache.flink.cdc.common.schema.Column each : source.getColumns()) {
            columns.putIfAbsent(each.getName(), CdcTypes.columnOf(each));
        }
        this.names = List.copyOf(columns.keySet());
        // Flink CDC does not rename a column in the key. Then the Db2 table's key is used.
        boolean keyIsKnown = source.getColumnNames().containsAll(source.primaryKeys());
        List<String> key = keyIsKnown ? source.primaryKeys() : List.of();
        this.schema = TableSchema.of(idOf(table), List.copyOf(columns.values()), key);
        recordSchemas.put(source.getColumnCount(), source);
    }

    static io.github.flinkdb2.change.TableId idOf(TableId table) {
        return table.getNamespace() == null
                ? io.github.flinkdb2.change.TableId.of(table.getSchemaName(), table.getTableName())
                : io.github.flinkdb2.change.TableId.of(
                        table.getNamespace(), table.getSchemaName(), table.getTableName());
    }

    Schema source() {
        return source;
    }

    TableSchema schema() {
        return schema;
    }

    void alsoReadRecordsOf(RecordLayout earlier) {
        if (names.containsAll(earlier.names)) {
            earlier.recordSchemas.forEach(recordSchemas::putIfAbsent);
        }
    }

    boolean canRead(DataChangeEvent event) {
        return recordSchemas.containsKey(
                (event.after() == null ? event.before() : event.after()).getArity());
    }

    /** Sets the columns that the stream has added. In the others, a null leaves the default. */
    void setColumnsReached(Collection<String> reached) {
        for (int i = 0; i < names.size(); i++) {
            Column column = schema.getColumns().get(i);
            boolean hasDefault = column.getDefault() != null || column.defaultsToNow();
            notYetAdded.set(i, hasDefault && !reached.contains(column.getName()));
        }
    }

    List<String> columnsReached() {
        return IntStream.range(0, names.size())
                .filter(i -> !notYetAdded.get(i))
                .mapToObj(names::get)
                .collect(Collectors.toList());
    }

    /** Reads a field, without turning a padded null into an absent value. */
    @Nullable Object valueOf(RecordData record, int column) {
        return readersFor(source.getColumnCount()).get(column).apply(record);
    }

    Change changeOf(RowKind kind, RecordData record) {
        List<Function<RecordData, @Nullable Object>> fields = readersFor(record.getArity());
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = fields.get(i).apply(record);
            if (values[i] != null) {
                notYetAdded.clear(i);
            } else if (notYetAdded.get(i) || !schema.getColumns().get(i).isNullable()) {
                // This null is not the source's: Flink CDC has padded a row that lacks the column.
                values[i] = Change.ABSENT;
            }
        }
        return Change.of(schema, kind, values);
    }

    private List<Function<RecordData, @Nullable Object>> readersFor(int arity) {
        List<Function<RecordData, @Nullable Object>> fields = readers.get(arity);
        if (fields == null) {
            Schema record = requireNonNull(recordSchemas.get(arity));
            List<DataType> types = record.getColumnDataTypes();
            fields = new ArrayList<>();
            for (String name : names) {
                int at = record.getColumnNames().indexOf(name);
                fields.add(at < 0 ? any -> null : CdcTypes.readerOf(types.get(at), at));
            }
            readers.put(arity, fields);
        }
        return fields;
    }
}
