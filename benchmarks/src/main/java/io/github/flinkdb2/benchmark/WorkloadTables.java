// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkState;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A workload's tables: created, reset before each run, checked after it, and dropped. */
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
        String columns =
                Orders.join(
                        field ->
                                field.name()
                                        + " "
                                        + field.db2Type()
                                        + (field.name().equals(Orders.KEY) ? " NOT NULL" : ""));
        try {
            for (; created < workload.tables; created++) {
                execute(
                        "CREATE TABLE "
                                + Orders.qualifiedName(created)
                                + " ("
                                + columns
                                + ", PRIMARY KEY ("
                                + Orders.KEY
                                + "))");
            }
        } catch (SQLException e) {
            IOUtils.closeQuietly(this);
            throw e;
        }
    }

    void reset() throws SQLException {
        for (int table = 0; table < workload.tables; table++) {
            // With many tables each is small, and a DELETE empties it faster than a TRUNCATE.
            String name = Orders.qualifiedName(table);
            execute(
                    workload.tables == 1
                            ? "TRUNCATE TABLE " + name + " IMMEDIATE"
                            : "DELETE FROM " + name);
        }
        if (workload.isPreloaded()) {
            try (BatchWriter writer = new BatchWriter(login, workload.tables, true)) {
                for (List<BatchWriter.Batch> transaction :
                        BatchWriter.plan(
                                workload.keyCount,
                                workload.tables,
                                key -> key,
                                key -> OrderWorkload.PRELOADED)) {
                    writer.write(transaction);
                }
            }
        }
    }

    /** Returns whether the last warm-up row that was sent is committed. */
    boolean hasWarmUpRows() throws SQLException {
        int last = workload.tables - 1;
        try (Statement query = connection.createStatement();
                ResultSet row =
                        query.executeQuery(
                                "SELECT 1 FROM "
                                        + Orders.qualifiedName(last)
                                        + " WHERE "
                                        + Orders.KEY
                                        + " = "
                                        + workload.warmUpKey(last))) {
            return row.next();
        }
    }

    /** Compares every value of every row with the model. */
    void check(String contender) throws SQLException {
        int[] revisions = workload.finalRevisions();
        BitSet seen = new BitSet();
        for (int table = 0; table < workload.tables; table++) {
            try (Statement query = bulkQuery();
                    ResultSet rows =
                            query.executeQuery(
                                    "SELECT "
                                            + Orders.join(Orders.Field::name)
                                            + " FROM "
                                            + Orders.qualifiedName(table)
                                            + " WHERE "
                                            + Orders.KEY
                                            + " <> "
                                            + workload.warmUpKey(table))) {
                while (rows.next()) {
                    int key = rows.getInt(1);
                    checkState(
                            key >= 0
                                    && key < revisions.length
                                    && revisions[key] != OrderWorkload.ABSENT
                                    && OrderWorkload.tableOf(key, workload.tables) == table,
                            "%s left the row %s in %s, where it must not be.",
                            contender,
                            key,
                            Orders.tableName(table));
                    checkValues(contender, rows, Orders.values(key, revisions[key]));
                    seen.set(key);
                }
            }
        }
        for (int key = 0; key < revisions.length; key++) {
            checkState(
                    seen.get(key) || revisions[key] == OrderWorkload.ABSENT,
                    "%s lost the row %s.",
                    contender,
                    key);
        }
    }

    private static void checkValues(String contender, ResultSet row, @Nullable Object[] expected)
            throws SQLException {
        for (int i = 0; i < expected.length; i++) {
            Object actual = row.getObject(i + 1);
            if (!Objects.equals(actual, expected[i])) {
                throw new IllegalStateException(
                        contender
                                + " left "
                                + Orders.FIELDS.get(i).name()
                                + " of the row "
                                + expected[0]
                                + " at "
                                + actual
                                + ", not "
                                + expected[i]
                                + ".");
            }
        }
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
