// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.jdbc.ValueReader;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SetStatement;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table of the server check. It is written with the sink's statements and binding. */
final class ScratchTable {
    private static final int MOST_ROWS = 100;

    final Db2Table table;
    final TableName name;
    private final ScratchSpace scratch;
    private final ValueBinder binder = new ValueBinder();

    ScratchTable(ScratchSpace scratch, Db2Table table) {
        this.scratch = scratch;
        this.table = table;
        this.name = table.name();
    }

    /** A value for each column of a table. A statement reads only those that it has markers for. */
    static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }

    RowSql sql() {
        return sql(-1, false);
    }

    RowSql sql(int versionColumn, boolean skipUnchanged) {
        return new RowSql(
                table,
                table.positionsOf(table.primaryKey()),
                versionColumn,
                column -> skipUnchanged);
    }

    List<Integer> all() {
        return IntStream.range(0, table.columns().size()).boxed().collect(Collectors.toList());
    }

    Db2Column column(int position) {
        return table.columns().get(position);
    }

    RowStatement upsert() {
        return sql().upsert(all());
    }

    RowStatement insert() {
        return sql().insert(all());
    }

    /** Writes and commits one batch. */
    int[] write(RowStatement statement, @Nullable Object[]... rows) throws SQLException {
        Db2Session session = scratch.session();
        return session.inTransaction(() -> write(session, statement, rows));
    }

    /** Writes and commits rows as one set, as the sink does for a column-organized table. */
    void writeSet(RowStatement statement, @Nullable Object[]... rows) throws SQLException {
        SetStatement set = requireNonNull(statement.set);
        Db2Session session = scratch.session();
        session.inTransaction(
                () -> {
                    session.execute(set.declare);
                    write(session, set.fill, rows);
                    session.execute(set.apply);
                    return true;
                });
    }

    /** Writes one batch in the session's transaction, and returns the update counts. */
    int[] write(Db2Session session, RowStatement statement, @Nullable Object[]... rows)
            throws SQLException {
        @Nullable Object[][] converted = new Object[rows.length][table.columns().size()];
        for (int position : statement.markers) {
            // What a conversion loses shows when the row is read back.
            boolean isKey = table.primaryKey().contains(column(position).name());
            ValueConverter converter =
                    new ValueConverter(column(position), ZoneOffset.UTC, isKey ? null : () -> {});
            for (int i = 0; i < rows.length; i++) {
                converted[i][position] = converter.convert(rows[i][position]);
            }
        }
        return writeUnchecked(session, statement, converted);
    }

    /** Leaves it to Db2 to refuse a value, as the sink does for a user's own statement. */
    int[] writeUnchecked(Db2Session session, RowStatement statement, @Nullable Object[]... rows)
            throws SQLException {
        PreparedStatement prepared = session.prepare(statement.text);
        prepared.clearBatch();
        for (@Nullable Object[] row : rows) {
            binder.bindRow(prepared, statement, statement.nullTypes, row);
            prepared.addBatch();
        }
        return prepared.executeBatch();
    }

    /** Writes one batch in the statement's form for two rows. */
    void writeInPairs(Db2Session session, RowStatement statement, @Nullable Object[]... rows)
            throws SQLException {
        PreparedStatement prepared = session.prepare(requireNonNull(statement.multiRow).of(2));
        for (int i = 0; i < rows.length; i++) {
            int first = 1 + i % 2 * statement.markers.length;
            binder.bindRow(prepared, first, statement, statement.nullTypes, rows[i]);
            if (i % 2 == 1) {
                prepared.addBatch();
            }
        }
        prepared.executeBatch();
    }

    /** Asks for a row as the sink does where an update of a partial row has no count. */
    boolean finds(RowStatement update, int key) throws SQLException {
        RowStatement lookUp = requireNonNull(update.lookUp);
        PreparedStatement query = scratch.session().prepare(lookUp.text);
        binder.bindRow(query, lookUp, lookUp.nullTypes, row(key));
        try (ResultSet found = query.executeQuery()) {
            return found.next();
        }
    }

    /** The first committed rows in the order of the key, as db2-sync reads them. */
    List<@Nullable Object[]> read() throws SQLException {
        List<Db2Column> columns = table.columns();
        return scratch.session()
                .query(
                        InspectionSql.firstRows(table, columns, MOST_ROWS),
                        row -> ValueReader.readRow(row, columns));
    }

    long count() throws SQLException {
        return scratch.session().query(InspectionSql.count(name), row -> row.getLong(1)).get(0);
    }

    /** Each expected row has its values joined by {@code |}. */
    void expectRows(String... expected) throws SQLException {
        List<String> found = new ArrayList<>();
        for (@Nullable Object[] row : read()) {
            found.add(Arrays.stream(row).map(String::valueOf).collect(Collectors.joining("|")));
        }
        ServerProbe.expect("the rows", List.of(expected), found);
    }
}
