// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.TestDatabase;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs jobs on an empty database, and reads their rows and columns back as text. */
public abstract class JobTestBase {
    @RegisterExtension protected final TestDatabase db = new TestDatabase();

    private final List<SinkJob> jobs = new ArrayList<>();

    @AfterEach
    void closeJobs() {
        jobs.forEach(SinkJob::close);
    }

    /** A job whose buffers are flushed only when they are full, or at the end. */
    protected SinkJob job() {
        SinkJob job =
                new SinkJob(db)
                        .withoutCheckpoints()
                        .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO);
        jobs.add(job);
        return job;
    }

    /** Each row as "a|b|null", with bytes in hex. */
    protected List<String> rows(String query) {
        return db.query(query).stream()
                .map(row -> row.stream().map(JobTestBase::text).collect(Collectors.joining("|")))
                .toList();
    }

    /** The tables of these schemas, as SCHEMA.TABLE. */
    protected List<String> tables(String... schemas) {
        return db
                .query(
                        "SELECT TABSCHEMA, TABNAME FROM SYSCAT.TABLES WHERE TABSCHEMA IN ('"
                                + String.join("', '", schemas)
                                + "')")
                .stream()
                .map(row -> row.get(0).toString().strip() + "." + row.get(1))
                .toList();
    }

    /** The columns of a table in the schema APP, as "NAME VARCHAR(40) NOT NULL". */
    protected List<String> columns(String table) {
        return db
                .query(
                        "SELECT COLNAME, TYPENAME, LENGTH, SCALE, NULLS FROM SYSCAT.COLUMNS WHERE"
                                + " TABSCHEMA = 'APP' AND TABNAME = '"
                                + table
                                + "' ORDER BY COLNO")
                .stream()
                .map(
                        row ->
                                row.get(0)
                                        + " "
                                        + type(
                                                row.get(1).toString().strip(),
                                                row.get(2),
                                                row.get(3))
                                        + (row.get(4).equals("N") ? " NOT NULL" : ""))
                .toList();
    }

    private static String type(String name, Object length, Object scale) {
        return switch (name) {
            case "DECIMAL" -> name + "(" + length + "," + scale + ")";
            case "TIMESTAMP" -> name + "(" + scale + ")";
            case "VARCHAR", "VARBINARY", "CHARACTER" -> name + "(" + length + ")";
            default -> name;
        };
    }

    protected static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
    }

    /** A source table of the database app, with no columns yet. */
    protected static TableSchema.Builder table(String name) {
        return TableSchema.builder(TableId.of("app", name));
    }

    /** A source table of the database app, with the key id and these columns after it. */
    protected static TableSchema keyed(String name, Column... columns) {
        return keyed(TableId.of("app", name), columns);
    }

    protected static TableSchema keyed(TableId id, Column... columns) {
        TableSchema.Builder table =
                TableSchema.builder(id).column("id", ColumnType.INTEGER).primaryKey("id");
        Arrays.stream(columns).forEach(table::column);
        return table.build();
    }

    protected static Column integer(String name) {
        return Column.of(name, ColumnType.INTEGER);
    }

    protected static Column string(String name, int characters) {
        return Column.of(name, ColumnType.string(characters));
    }

    protected static Change insert(TableSchema table, Object... values) {
        return Change.of(table, RowKind.INSERT, values);
    }

    protected static Change before(TableSchema table, Object... values) {
        return Change.of(table, RowKind.UPDATE_BEFORE, values);
    }

    protected static Change update(TableSchema table, Object... values) {
        return Change.of(table, RowKind.UPDATE_AFTER, values);
    }

    protected static Change delete(TableSchema table, Object... values) {
        return Change.of(table, RowKind.DELETE, values);
    }
}
