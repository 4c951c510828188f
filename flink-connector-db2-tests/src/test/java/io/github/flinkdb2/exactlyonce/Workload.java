// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.flink.types.RowKind;

/** Changes to a keyed table with few, hot keys and to an append-only table, with their model. */
final class Workload {
    static final int HOT_KEYS = 50;

    final Model model = new Model();

    private final String database;
    private final Random random;
    private final boolean withAppends;
    private final List<Column> addedColumns = new ArrayList<>();
    private TableSchema accounts;
    private TableSchema events;
    private long version;
    private boolean withHints;

    Workload(String database, long seed, boolean withAppends) {
        this.database = database;
        this.random = new Random(seed);
        this.withAppends = withAppends;
        buildSchemas();
    }

    static Workload mixed() {
        return new Workload("app", 1, true);
    }

    static Workload keyedOnly() {
        return new Workload("app", 1, false);
    }

    /** Adds rows that claim to be new, and updates of a document. Both claims are often false. */
    Workload withHints() {
        withHints = true;
        return this;
    }

    /** From now on both tables have one more column. */
    void addColumn() {
        addedColumns.add(Column.of("added" + addedColumns.size(), ColumnType.BIGINT));
        buildSchemas();
    }

    /** Some upserts leave a column out, so that a fault in order or deduplication shows. */
    List<Change> next(int count) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            version++;
            int key = random.nextInt(HOT_KEYS);
            Object note = random.nextInt(3) == 0 ? "note " + version : Change.ABSENT;
            changes.add(
                    change(
                            accounts,
                            random.nextInt(10) == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER,
                            key,
                            version,
                            note));
            if (withAppends) {
                changes.add(change(events, RowKind.INSERT, version));
            }
            if (withHints) {
                addHinted(changes);
            }
        }
        return changes;
    }

    private void addHinted(List<Change> changes) {
        int key = random.nextInt(20) == 0 ? random.nextInt(HOT_KEYS) : HOT_KEYS + (int) version;
        changes.add(change(accounts, RowKind.INSERT, key, version, "new"));
        if (version % 10 == 0) {
            TableSchema documents =
                    TableSchema.builder(TableId.of(database, "documents"))
                            .column("id", ColumnType.INTEGER)
                            .column("version", ColumnType.BIGINT)
                            .column("body", ColumnType.TEXT)
                            .primaryKey("id")
                            .build();
            int id = random.nextInt(5);
            String body = (random.nextInt(5) == 0 ? "a" : "b").repeat(5000);
            changes.add(change(documents, RowKind.UPDATE_BEFORE, id, 0L, body));
            changes.add(change(documents, RowKind.UPDATE_AFTER, id, version, body));
        }
    }

    private Change change(TableSchema schema, RowKind kind, Object... first) {
        Object[] values = Arrays.copyOf(first, schema.getColumns().size());
        Arrays.fill(values, first.length, values.length, version);
        return model.apply(Change.of(schema, kind, values));
    }

    private void buildSchemas() {
        TableSchema.Builder keyed =
                TableSchema.builder(TableId.of(database, "accounts"))
                        .column("id", ColumnType.INTEGER)
                        .column("version", ColumnType.BIGINT)
                        .column("note", ColumnType.string(30))
                        .primaryKey("id");
        TableSchema.Builder appended =
                TableSchema.builder(TableId.of(database, "events"))
                        .column("seq", ColumnType.BIGINT);
        addedColumns.forEach(
                column -> {
                    keyed.column(column);
                    appended.column(column);
                });
        accounts = keyed.build();
        events = appended.build();
    }
}
