// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.DropTableEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.event.TruncateTableEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;

/**
 * A table of the source database. It logs what is done to it, and its rows are the model for Db2's.
 */
final class SourceTable {
    final TableId id;
    private final Binlog log;
    private final Map<Object, Map<String, Object>> rows = new TreeMap<>();
    private final Random random = new Random(7);
    private Schema schema;
    private int lastValue;

    SourceTable(Binlog log, String name, Schema schema) {
        this.log = log;
        this.id = TableId.parse(name);
        create(schema);
    }

    /** Every test table has its key, or a row number, in the first column. */
    static Schema.Builder columns() {
        return Schema.newBuilder()
                .physicalColumn("id", DataTypes.INT().notNull())
                .physicalColumn("amount", DataTypes.INT().notNull())
                .physicalColumn("note", DataTypes.VARCHAR(12));
    }

    static Schema keyed() {
        return columns().primaryKey("id").build();
    }

    void create(Schema created) {
        schema = created;
        log.add(new CreateTableEvent(id, schema));
    }

    /** Inserts, updates and deletes among so few keys that all are hot. */
    void churn() {
        for (int i = 0; i < 120; i++) {
            int key = random.nextInt(40);
            if (rows.containsKey(key) && random.nextInt(4) == 0) {
                log.add(DataChangeEvent.deleteEvent(id, record(rows.remove(key))));
            } else {
                write(key);
            }
        }
    }

    /** Writes keys that were never used, so that nothing later would correct their rows. */
    void grow() {
        for (int i = 0; i < 30; i++) {
            write(1000 + lastValue);
        }
    }

    void write(int key) {
        Map<String, Object> row = new HashMap<>();
        for (var column : schema.getColumns()) {
            int value = ++lastValue;
            row.put(
                    column.getName(),
                    switch (column.getType().getTypeRoot()) {
                        case INTEGER -> value;
                        case BIGINT -> (1L << 40) + value;
                        default -> "text " + value;
                    });
        }
        row.put(schema.getColumnNames().get(0), key);
        put(row);
    }

    void put(Map<String, Object> row) {
        Map<String, Object> before =
                rows.put(row.get(schema.getColumnNames().get(0)), new HashMap<>(row));
        log.add(
                before == null
                        ? DataChangeEvent.insertEvent(id, record(row))
                        : DataChangeEvent.updateEvent(id, record(before), record(row)));
    }

    void changeKey(int from, int to) {
        Map<String, Object> before = rows.remove(from);
        Map<String, Object> after = new HashMap<>(before);
        after.put("id", to);
        rows.put(to, after);
        log.add(DataChangeEvent.updateEvent(id, record(before), record(after)));
    }

    void addColumn(String name, DataType type, String defaultValue) {
        rows.values().forEach(row -> row.put(name, defaultValue));
        alter(
                new AddColumnEvent(
                        id,
                        List.of(
                                AddColumnEvent.after(
                                        org.apache.flink.cdc.common.schema.Column.physicalColumn(
                                                name, type, null, defaultValue),
                                        schema.getColumnNames().get(0)))));
    }

    void retype(String name, DataType type) {
        alter(new AlterColumnTypeEvent(id, Map.of(name, type)));
    }

    void renameColumn(String from, String to) {
        rows.values().forEach(row -> row.put(to, row.remove(from)));
        alter(new RenameColumnEvent(id, Map.of(from, to)));
    }

    void widenToBigint(String name) {
        rows.values().forEach(row -> row.put(name, ((Number) row.get(name)).longValue()));
        alter(new AlterColumnTypeEvent(id, Map.of(name, DataTypes.BIGINT().notNull())));
    }

    void dropColumn(String name) {
        alter(new DropColumnEvent(id, List.of(name)));
    }

    void truncate() {
        rows.clear();
        alter(new TruncateTableEvent(id));
    }

    void drop() {
        rows.clear();
        alter(new DropTableEvent(id));
    }

    private void alter(SchemaChangeEvent event) {
        schema = SchemaUtils.applySchemaChangeEvent(schema, event);
        log.add(event);
    }

    List<String> columnNames() {
        return schema.getColumnNames();
    }

    List<String> columnsInDb2() {
        return schema.getColumnNames().stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    }

    List<List<Object>> rows() {
        return rows.values().stream()
                .map(row -> schema.getColumnNames().stream().map(row::get).toList())
                .toList();
    }

    private RecordData record(Map<String, Object> row) {
        return new BinaryRecordDataGenerator(schema.getColumnDataTypes().toArray(DataType[]::new))
                .generate(
                        schema.getColumnNames().stream()
                                .map(row::get)
                                .map(
                                        value ->
                                                value instanceof String text
                                                        ? BinaryStringData.fromString(text)
                                                        : value)
                                .toArray());
    }
}
