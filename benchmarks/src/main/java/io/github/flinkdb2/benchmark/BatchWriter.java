// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.options.Db2SinkOptions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows that were made beforehand in plain JDBC batches, over one connection. */
final class BatchWriter implements AutoCloseable {
    /** The rows for one statement. The rows of a delete hold only the key. */
    record Batch(int table, boolean delete, List<@Nullable Object[]> rows) {}

    /** The batches for the changes before {@code end}. */
    record Transaction(List<Batch> batches, int end) {}

    /** These equal the sink's default limits. */
    private static final int TRANSACTION_ROWS = Db2SinkOptions.FLUSH_MAX_ROWS.defaultValue();

    private static final int DOCUMENT_ROWS = 500;
    private static final int BATCH_ROWS = 10_000;

    private final Connection connection;
    private final OrderWorkload workload;
    private final boolean insertOnly;
    private final @Nullable PreparedStatement[] upserts;
    private final @Nullable PreparedStatement[] deletes;

    BatchWriter(DatabaseLogin login, OrderWorkload workload, boolean insertOnly)
            throws SQLException {
        int tables = workload.tables;
        this.workload = workload;
        this.connection = login.connect();
        this.insertOnly = insertOnly;
        this.upserts = new PreparedStatement[tables];
        this.deletes = new PreparedStatement[tables];
        connection.setAutoCommit(false);
    }

    /** Takes as many changes from the start of a range as fill a transaction, once deduplicated. */
    Transaction plan(int from, int to, IntUnaryOperator keyOf, IntUnaryOperator revisionOf) {
        int rows = workload.kind == OrderWorkload.Kind.DOCUMENTS ? DOCUMENT_ROWS : TRANSACTION_ROWS;
        Map<Integer, Integer> revisions = new HashMap<>();
        int change = from;
        // With few keys, a transaction would never be full.
        for (; change < to && revisions.size() < rows && change - from < 10 * rows; change++) {
            revisions.put(keyOf.applyAsInt(change), revisionOf.applyAsInt(change));
        }
        return new Transaction(batchesOf(new TreeMap<>(revisions)), change);
    }

    private List<Batch> batchesOf(Map<Integer, Integer> revisions) {
        Map<Integer, Batch> batches = new TreeMap<>();
        for (Map.Entry<Integer, Integer> change : revisions.entrySet()) {
            int key = change.getKey();
            int table = OrderWorkload.tableOf(key, workload.tables);
            int revision = change.getValue();
            boolean delete = revision == OrderWorkload.ABSENT;
            int order = 2 * table + (delete ? 0 : 1);
            Batch batch =
                    batches.computeIfAbsent(
                            order, slot -> new Batch(table, delete, new ArrayList<>()));
            batch.rows().add(delete ? new Object[] {(long) key} : workload.values(key, revision));
        }
        return List.copyOf(batches.values());
    }

    void write(Transaction transaction) throws SQLException {
        for (Batch batch : transaction.batches()) {
            send(batch);
        }
        connection.commit();
    }

    private void send(Batch batch) throws SQLException {
        PreparedStatement statement = statementFor(batch);
        int added = 0;
        for (@Nullable Object[] row : batch.rows()) {
            bind(statement, row);
            statement.addBatch();
            if (++added % BATCH_ROWS == 0 || added == batch.rows().size()) {
                statement.executeBatch();
            }
        }
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] row)
            throws SQLException {
        for (int i = 0; i < row.length; i++) {
            if (row[i] == null) {
                statement.setNull(i + 1, Orders.FIELDS.get(i).jdbcType());
            } else {
                statement.setObject(i + 1, row[i]);
            }
        }
    }

    private PreparedStatement statementFor(Batch batch) throws SQLException {
        @Nullable PreparedStatement[] prepared = batch.delete() ? deletes : upserts;
        PreparedStatement statement = prepared[batch.table()];
        if (statement == null) {
            statement = connection.prepareStatement(sqlFor(batch));
            prepared[batch.table()] = statement;
        }
        return statement;
    }

    private String sqlFor(Batch batch) {
        String table = Orders.qualifiedName(batch.table());
        String columns = Orders.join(Orders.Field::name);
        if (batch.delete()) {
            return "DELETE FROM " + table + " WHERE ID = ?";
        } else if (insertOnly) {
            String markers = Orders.join(field -> "?");
            return "INSERT INTO " + table + " (" + columns + ") VALUES (" + markers + ")";
        }
        String casts = Orders.join(field -> "CAST(? AS " + workload.db2TypeOf(field) + ")");
        String values = Orders.join(field -> "S." + field.name());
        String assignments =
                Orders.FIELDS.stream()
                        .skip(1)
                        .map(field -> field.name() + " = S." + field.name())
                        .collect(Collectors.joining(", "));
        return String.format(
                "MERGE INTO %s AS T USING (VALUES (%s)) AS S (%s) ON T.ID = S.ID WHEN MATCHED THEN"
                        + " UPDATE SET %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)",
                table, casts, columns, assignments, columns, values);
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            connection.rollback();
        }
    }
}
