// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.OrderWorkload.ABSENT;
import static io.github.flinkdb2.benchmark.OrderWorkload.PRELOADED;
import static org.apache.flink.util.Preconditions.checkState;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A workload's tables: created, filled, checked after each run, and dropped. */
final class WorkloadTables implements AutoCloseable {
    private static final int FETCH_ROWS = 10_000;

    private final DatabaseLogin login;
    private final OrderWorkload workload;
    private final Connection connection;
    private int created;

    /** Fails if one of the tables exists, so that it never drops what it did not create. */
    WorkloadTables(DatabaseLogin login, OrderWorkload workload) throws SQLException {
        this.login = login;
        this.workload = workload;
        this.connection = login.connect();
        String definition = Orders.join(this::definitionOf) + ", PRIMARY KEY (" + Orders.KEY + ")";
        try {
            for (; created < workload.tables; created++) {
                execute("CREATE TABLE " + Orders.qualifiedName(created) + " (" + definition + ")");
            }
        } catch (SQLException e) {
            IOUtils.closeQuietly(this);
            throw e;
        }
    }

    private String definitionOf(Orders.Field field) {
        String column = field.name() + " " + workload.db2TypeOf(field);
        return field.name().equals(Orders.KEY) ? column + " NOT NULL" : column;
    }

    void empty() throws SQLException {
        for (int table = 0; table < workload.tables; table++) {
            execute("TRUNCATE TABLE " + Orders.qualifiedName(table) + " IMMEDIATE");
        }
    }

    /** Inserts a row for each key. */
    void preload(int keys) throws SQLException {
        try (BatchWriter writer = new BatchWriter(login, workload, true)) {
            for (int next = 0; next < keys; ) {
                BatchWriter.Transaction transaction =
                        writer.plan(next, keys, key -> key, key -> PRELOADED);
                writer.write(transaction);
                next = transaction.end();
            }
        }
    }

    void deleteWarmUpRows() throws SQLException {
        for (int table = 0; table < workload.tables; table++) {
            execute(
                    "DELETE FROM "
                            + Orders.qualifiedName(table)
                            + " WHERE "
                            + Orders.KEY
                            + " = "
                            + workload.warmUpKey(table));
        }
    }

    /** Counts the committed rows of the first table that meet a condition. */
    int count(String condition) throws SQLException {
        try (Statement query = connection.createStatement();
                ResultSet row =
                        query.executeQuery(
                                "SELECT COUNT(*) FROM "
                                        + Orders.qualifiedName(0)
                                        + " WHERE "
                                        + condition)) {
            row.next();
            return row.getInt(1);
        }
    }

    /** Returns whether the last warm-up row that was sent is committed. */
    boolean hasWarmUpRows() throws SQLException {
        String sql = select("1", workload.tables - 1, "=");
        try (Statement query = connection.createStatement();
                ResultSet row = query.executeQuery(sql)) {
            return row.next();
        }
    }

    /** Compares every value of every row with the model. */
    void check(String contender, int keyCount, IntUnaryOperator revisionOf) throws SQLException {
        BitSet seen = new BitSet();
        for (int table = 0; table < workload.tables; table++) {
            String sql = select(Orders.join(Orders.Field::name), table, "<>");
            try (Statement query = bulkQuery();
                    ResultSet rows = query.executeQuery(sql)) {
                while (rows.next()) {
                    int key = rows.getInt(1);
                    boolean exists =
                            key >= 0 && key < keyCount && revisionOf.applyAsInt(key) != ABSENT;
                    checkState(
                            exists && OrderWorkload.tableOf(key, workload.tables) == table,
                            "%s left the row %s in %s, where it must not be.",
                            contender,
                            key,
                            Orders.tableName(table));
                    checkValues(contender, rows, workload.values(key, revisionOf.applyAsInt(key)));
                    seen.set(key);
                }
            }
        }
        for (int key = 0; key < keyCount; key++) {
            boolean lost = !seen.get(key) && revisionOf.applyAsInt(key) != ABSENT;
            checkState(!lost, "%s lost the row %s.", contender, key);
        }
    }

    private static void checkValues(String contender, ResultSet row, @Nullable Object[] expected)
            throws SQLException {
        for (int i = 0; i < expected.length; i++) {
            Object actual = i == Orders.NOTE ? row.getString(i + 1) : row.getObject(i + 1);
            if (!Objects.equals(actual, expected[i])) {
                String column = Orders.FIELDS.get(i).name();
                throw new IllegalStateException(
                        String.format(
                                "%s left %s of the row %s at %s, not %s.",
                                contender, column, expected[0], actual, expected[i]));
            }
        }
    }

    /** Selects the rows whose key compares with the table's warm-up key as the operator says. */
    private String select(String columns, int table, String operator) {
        String condition = Orders.KEY + " " + operator + " " + workload.warmUpKey(table);
        return "SELECT " + columns + " FROM " + Orders.qualifiedName(table) + " WHERE " + condition;
    }

    private Statement bulkQuery() throws SQLException {
        Statement query = connection.createStatement();
        query.setFetchSize(FETCH_ROWS);
        return query;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            while (created > 0) {
                execute("DROP TABLE " + Orders.qualifiedName(--created));
            }
        }
    }
}
