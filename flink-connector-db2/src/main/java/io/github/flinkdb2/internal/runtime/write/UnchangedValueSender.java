// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.RowSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/**
 * Updates rows without sending the large values that did not change. Db2 compares a hash of each
 * such value, so a row that is missing or has another value is left for a MERGE of all values.
 */
final class UnchangedValueSender implements Shortcut {
    private final Db2Session session;
    private final List<Integer> kept;
    private final WriteStatement update;
    private final Counter valuesLeftOut;

    UnchangedValueSender(
            Db2Session session, WriteStatement merge, List<Integer> kept, Counter valuesLeftOut) {
        this.session = session;
        this.kept = kept;
        this.update = merge.withSql((builder, columns) -> builder.updateKeeping(columns, kept));
        this.valuesLeftOut = valuesLeftOut;
    }

    /** The columns of a row whose values need not be sent. Db2 logs only changes to other types. */
    static List<Integer> keptColumns(PendingRow row, Db2Table table) {
        return row.hint.unchanged().stream()
                .filter(
                        column -> {
                            Db2Type.Kind kind = table.columns().get(column).type().kind();
                            return kind == Db2Type.Kind.CLOB || kind == Db2Type.Kind.BLOB;
                        })
                .boxed()
                .collect(Collectors.toList());
    }

    @Override
    public int rowsPerStatement() {
        return 1;
    }

    @Override
    public void write(List<PendingRow> rows, List<PendingRow> left) throws SQLException {
        Map<PendingRow, PendingRow> wholeRows = new LinkedHashMap<>();
        rows.forEach(row -> wholeRows.put(withHashes(row), row));
        List<PendingRow> missed = new ArrayList<>();
        try {
            new RowSender(session, update, (row, reason, cause) -> missed.add(wholeRows.get(row)))
                    .send(List.copyOf(wholeRows.keySet()));
        } catch (SQLException e) {
            left.addAll(rows);
            throw e;
        }
        left.addAll(missed);
        valuesLeftOut.inc((long) kept.size() * (rows.size() - missed.size()));
    }

    private PendingRow withHashes(PendingRow row) {
        @Nullable Object[] values = row.values.clone();
        for (int column : kept) {
            values[column] = RowSql.hashOf(requireNonNull(values[column]));
        }
        return new PendingRow(row, values);
    }
}
