// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static java.util.stream.Collectors.joining;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.TestDatabase;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A database, a job that takes its options by key as SQL and YAML do, and a small table. */
abstract class ProductionTestBase {
    static final TableSchema ITEMS = items("items");

    @RegisterExtension final TestDatabase db = new TestDatabase();
    SinkJob job;

    /** Runs a test under at-least-once, and under both protocols of exactly-once. */
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(Delivery.class)
    @interface EveryDelivery {}

    @BeforeEach
    void createJob() {
        job = new SinkJob(db);
    }

    @AfterEach
    void closeJob() {
        job.close();
    }

    /** Puts a fresh job in the place of the last one. */
    void nextJob() {
        job.close();
        job = new SinkJob(db);
    }

    /** Each setting reads key=value. */
    SinkJob with(String... settings) {
        for (String setting : settings) {
            String[] sides = setting.split("=", 2);
            job.sink(sink -> sink.setOptions(Map.of(sides[0], sides[1])));
        }
        return job;
    }

    static TableSchema items(String table) {
        return TableSchema.builder(TableId.of("app", table))
                .column("id", ColumnType.INTEGER)
                .column("name", ColumnType.string(10))
                .primaryKey("id")
                .build();
    }

    /** Takes names of up to 10 bytes. Only the server knows that it refuses 'forbidden'. */
    void createItems() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10), CHECK"
                        + " (NAME <> 'forbidden'))");
    }

    static Change insert(TableSchema table, Object... values) {
        return Change.of(table, RowKind.INSERT, values);
    }

    static Change before(TableSchema table, Object... values) {
        return Change.of(table, RowKind.UPDATE_BEFORE, values);
    }

    static Change update(TableSchema table, Object... values) {
        return Change.of(table, RowKind.UPDATE_AFTER, values);
    }

    static Change delete(TableSchema table, Object... values) {
        return Change.of(table, RowKind.DELETE, values);
    }

    static List<Change> inserts(TableSchema table, int from, int to) {
        return IntStream.range(from, to).mapToObj(id -> insert(table, id, "n" + id)).toList();
    }

    /** Each row as its values joined by a bar. */
    List<String> query(String sql) {
        return db.query(sql).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }

    List<String> rows(String table) {
        return query("SELECT * FROM " + table + " ORDER BY 1");
    }

    long count(String table) {
        return Long.parseLong(query("SELECT COUNT(*) FROM " + table).get(0));
    }

    /** Each column as its name, type and length. */
    List<String> columns(String table) {
        return query(
                "SELECT COLNAME, TYPENAME, LENGTH FROM SYSCAT.COLUMNS WHERE TABNAME = '"
                        + table
                        + "' ORDER BY COLNO");
    }
}
