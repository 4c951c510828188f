// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Reads a table's records, which carry no names and no types. */
final class RecordLayout {
    private final TableId table;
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

    /** The NOT NULL columns that a replay may have yet to add. Their first value settles it. */
    private final BitSet perhapsNotYetAdded = new BitSet();

    /** The NOT NULL columns that a source table lacks. Flink CDC fills them with null too. */
    private final BitSet notInSource = new BitSet();

    /** The stream's columns, each as often as it was added. Null once the stream has them all. */
    private @Nullable List<String> reached;

    /** The key columns that a source table may have lost. Null until the sources are known. */
    private @Nullable List<String> lostKey;

    RecordLayout(TableId table, Schema source) {
        this.table = table;
        this.source = source;
        // A column that is added while Flink CDC still has one of its name is there twice. Each
        // copy gets the value, or null if that does not fit. The last has the source's type.
        Map<String, Column> columns = new LinkedHashMap<>();
        for (org.apache.flink.cdc.common.schema.Column each : source.getColumns()) {
            columns.put(each.getName(), CdcTypes.columnOf(each));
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

    /** Takes over from the table's previous layout. */
    void follow(RecordLayout earlier) {
        if (names.containsAll(earlier.names)) {
            earlier.recordSchemas.forEach(recordSchemas::putIfAbsent);
        }
        earlier.perhapsNotYetAdded.stream()
                .map(i -> names.indexOf(earlier.names.get(i)))
                .filter(i -> i >= 0 && !isNullable(i))
                .forEach(perhapsNotYetAdded::set);
    }

    boolean readsOlderRecords() {
        return recordSchemas.size() > 1;
    }

    boolean mayBeAheadOfStream() {
        return !perhapsNotYetAdded.isEmpty();
    }

    boolean canRead(DataChangeEvent event) {
        return recordSchemas.containsKey(
                (event.after() == null ? event.before() : event.after()).getArity());
    }

    /** Sets the columns that the stream has added. In the others, a null leaves the default. */
    void setColumnsReached(@Nullable List<String> columns) {
        reached = columns;
        readers.clear();
        for (int i = 0; i < names.size(); i++) {
            Column column = schema.getColumns().get(i);
            boolean hasDefault = column.getDefault() != null || column.defaultsToNow();
            notYetAdded.set(i, hasDefault && columns != null && !columns.contains(names.get(i)));
        }
    }

    /** Notes that the stream may be older than all NOT NULL columns but these. */
    void expectReplayFrom(List<String> columns) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            boolean wasThere = columns.contains(name) || schema.getPrimaryKey().contains(name);
            perhapsNotYetAdded.set(i, !isNullable(i) && !wasThere);
        }
    }

    List<String> columnsReached() {
        List<String> columns = new ArrayList<>();
        for (int i = notYetAdded.nextClearBit(0);
                i < names.size();
                i = notYetAdded.nextClearBit(i + 1)) {
            columns.addAll(Collections.nCopies(copiesReached(names.get(i)), names.get(i)));
        }
        return columns;
    }

    private int copiesReached(String name) {
        return Math.max(
                1,
                Collections.frequency(reached == null ? source.getColumnNames() : reached, name));
    }

    boolean knowsSources() {
        return lostKey != null;
    }

    void setSources(Predicate<String> isPadded, List<String> lostKeyColumns) {
        lostKey = lostKeyColumns;
        for (int i = 0; i < names.size(); i++) {
            notInSource.set(i, !isNullable(i) && isPadded.test(names.get(i)));
        }
    }

    void forgetSources() {
        lostKey = null;
    }

    /** Returns a key column that the source has lost and that the event has no value for. */
    @Nullable String lostKeyColumnOf(DataChangeEvent event) {
        RecordData record = event.after() == null ? event.before() : event.after();
        for (String column : requireNonNull(lostKey)) {
            if (valueOf(record, names.indexOf(column), null) == null) {
                return column;
            }
        }
        return null;
    }

    /** Reads a field, without turning a padded null into an absent value. */
    @Nullable Object valueOf(RecordData record, int column, @Nullable Object ifUnreadable) {
        int arity =
                recordSchemas.containsKey(record.getArity())
                        ? record.getArity()
                        : source.getColumnCount();
        try {
            return readersFor(arity).get(column).apply(record);
        } catch (BadInputException unreadable) {
            return ifUnreadable;
        }
    }

    Change changeOf(RowKind kind, RecordData record) {
        List<Function<RecordData, @Nullable Object>> fields = readersFor(record.getArity());
        @Nullable Object[] values = new Object[fields.size()];
        boolean oldRow = kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE;
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = fields.get(i).apply(record);
            } catch (BadInputException unreadable) {
                // An old row is needed only for its key.
                if (!oldRow || schema.getPrimaryKey().contains(names.get(i))) {
                    throw unreadable;
                }
                values[i] = Change.ABSENT;
            }
            if (values[i] != null) {
                notYetAdded.clear(i);
                perhapsNotYetAdded.clear(i);
            } else if (isPadded(i) || (oldRow && !isNullable(i))) {
                values[i] = Change.ABSENT;
            }
        }
        return Change.of(schema, kind, values);
    }

    /** Whether a null in the column is not the source's, but stands for a column that it lacks. */
    boolean isPadded(int column) {
        return notYetAdded.get(column) || perhapsNotYetAdded.get(column) || notInSource.get(column);
    }

    private boolean isNullable(int column) {
        return schema.getColumns().get(column).isNullable();
    }

    private List<Function<RecordData, @Nullable Object>> readersFor(int arity) {
        List<Function<RecordData, @Nullable Object>> fields = readers.get(arity);
        if (fields == null) {
            Schema record = requireNonNull(recordSchemas.get(arity));
            fields = new ArrayList<>();
            for (String name : names) {
                fields.add(readerOf(record, name));
            }
            readers.put(arity, fields);
        }
        return fields;
    }

    /** Prefers the copy of the column that the stream added last, since others may be converted. */
    private Function<RecordData, @Nullable Object> readerOf(Schema record, String name) {
        List<Function<RecordData, @Nullable Object>> copies = new ArrayList<>();
        for (int at = 0; at < record.getColumnCount(); at++) {
            if (record.getColumnNames().get(at).equals(name)) {
                int rank = copies.size() < copiesReached(name) ? 0 : copies.size();
                copies.add(rank, CdcTypes.readerOf(table, record, at));
            }
        }
        if (copies.size() == 1) {
            return copies.get(0);
        }
        return row ->
                copies.stream()
                        .map(copy -> copy.apply(row))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }
}
