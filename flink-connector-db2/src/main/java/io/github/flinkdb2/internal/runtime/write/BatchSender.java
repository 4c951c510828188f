// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowHint;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.util.MathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a batch in the forms that are fastest for its table. Every row that a faster form does not
 * write goes through the batch's own statement, and only that can refuse a row.
 */
final class BatchSender {
    private static final Logger LOG = LoggerFactory.getLogger(BatchSender.class);

    private final Db2Session session;
    private final StatementForms forms;
    private final WriteStatement write;
    private final RowRefusal refusal;

    BatchSender(
            Db2Session session, StatementForms forms, WriteStatement write, RowRefusal refusal) {
        this.session = session;
        this.forms = forms;
        this.write = write;
        this.refusal = refusal;
    }

    void send(List<PendingRow> rows, boolean inAnyOrder) throws SQLException {
        if (write.sql.set != null) {
            new SetSender(session, write, write.sql.set, refusal).send(rows);
        } else if (inAnyOrder && write.op == RoutedRow.Op.INSERT) {
            insert(write, rows, refusal);
        } else if (inAnyOrder
                && write.op == RoutedRow.Op.UPSERT
                && write.sql.lackedColumn == null
                && ((TableTarget) write.target).hasUniqueKey()) {
            merge(forms.alwaysMerges ? rows : updateWithoutLargeValues(insertNewRows(rows)));
        } else {
            sendSingly(write, rows, refusal);
        }
    }

    /** Returns the rows that are still to be written. */
    private List<PendingRow> insertNewRows(List<PendingRow> rows) throws SQLException {
        List<PendingRow> fresh = new ArrayList<>();
        List<PendingRow> left = new ArrayList<>();
        rows.forEach(row -> (row.hint == RowHint.NEW ? fresh : left).add(row));
        if (fresh.size() < forms.fewestNewRows()) {
            return rows;
        }
        StatementForms.OfTable table = forms.of(write.target.name);
        WriteStatement insert = write.withSql(RowSql::insert);
        for (int from = 0, to; from < fresh.size(); from = to) {
            to = from + table.newRows.distrust(fresh.size() - from);
            if (to > from) {
                left.addAll(fresh.subList(from, to));
                continue;
            }
            to = Math.min(from + table.newRows.limit(), fresh.size());
            int before = left.size();
            insert(insert, fresh.subList(from, to), (row, reason, cause) -> left.add(row));
            table.newRows.record(to - from, left.size() - before);
            table.upsertsInserted.inc(to - from - (left.size() - before));
        }
        return left;
    }

    /** Returns the rows that are still to be written. */
    private List<PendingRow> updateWithoutLargeValues(List<PendingRow> rows) throws SQLException {
        TableTarget target = (TableTarget) write.target;
        if (write.sql.multiRow != null || target.versionColumn >= 0) {
            return rows;
        }
        Map<List<Integer>, List<PendingRow>> byKept =
                rows.stream()
                        .collect(
                                Collectors.groupingBy(
                                        row ->
                                                UnchangedValueSender.keptColumns(
                                                        row, target.table)));
        List<PendingRow> left = new ArrayList<>();
        for (Map.Entry<List<Integer>, List<PendingRow>> group : byKept.entrySet()) {
            if (group.getKey().isEmpty()) {
                left.addAll(group.getValue());
            } else {
                StatementForms.OfTable table = forms.of(target.name);
                Shortcut update =
                        new UnchangedValueSender(
                                session, write, group.getKey(), table.valuesLeftOut);
                sendFaster(table.largeValues, update, write, group.getValue(), refusal);
            }
        }
        return left;
    }

    private void insert(WriteStatement insert, List<PendingRow> rows, RowRefusal refused)
            throws SQLException {
        sendManyAtOnce(table -> table.inserts, insert, rows, refused);
    }

    private void merge(List<PendingRow> rows) throws SQLException {
        if (forms.mayMergeManyRows) {
            sendManyAtOnce(table -> table.merges, write, rows, refusal);
        } else {
            sendSingly(write, rows, refusal);
        }
    }

    /** Offers the rows to the statement's multi-row form, if there are enough of them. */
    private void sendManyAtOnce(
            Function<StatementForms.OfTable, StatementForms.Choice> choice,
            WriteStatement plain,
            List<PendingRow> rows,
            RowRefusal refused)
            throws SQLException {
        int size = forms.rowsPerStatement(plain.sql, rows.size());
        if (size == 1) {
            sendSingly(plain, rows, refused);
        } else {
            Shortcut manyRows = new MultiRowSender(session, plain.sql, size);
            sendFaster(choice.apply(forms.of(write.target.name)), manyRows, plain, rows, refused);
        }
    }

    /** Sends the rows in parts, each by the shortcut or the plain statement as the timer says. */
    private void sendFaster(
            StatementForms.Choice choice,
            Shortcut shortcut,
            WriteStatement plain,
            List<PendingRow> rows,
            RowRefusal refused)
            throws SQLException {
        int size = shortcut.rowsPerStatement();
        for (int from = 0, to; from < rows.size(); from = to) {
            FormTimer.Step step = choice.timer.next();
            to = from + partOf(rows.size() - from, size, step);
            long start = System.nanoTime();
            List<PendingRow> part = rows.subList(from, to);
            List<PendingRow> left = step == FormTimer.Step.PLAIN ? part : new ArrayList<>();
            boolean worked =
                    step == FormTimer.Step.PLAIN || take(shortcut, part, left, choice.timer);
            sendSingly(plain, left, refused);
            if (worked) {
                choice.timer.record(step, part.size(), System.nanoTime() - start);
            }
            choice.rowsPerStatement = choice.timer.prefersShortcut() ? size : 1;
        }
    }

    /** Parts are of about equal size, so that their times can be compared. */
    private static int partOf(int rows, int rowsPerStatement, FormTimer.Step step) {
        if (step == FormTimer.Step.PROBE) {
            return Math.min(rows, rowsPerStatement);
        }
        int parts = MathUtils.divideRoundUp(rows, Db2Limits.MAX_BATCH_ROWS);
        return parts == 1 ? rows : Math.max(rows / parts / rowsPerStatement, 1) * rowsPerStatement;
    }

    /** Returns false if the form itself failed, and not just a row. */
    private boolean take(
            Shortcut shortcut, List<PendingRow> rows, List<PendingRow> left, FormTimer timer)
            throws SQLException {
        try {
            shortcut.write(rows, left);
            return true;
        } catch (SQLException e) {
            SqlFailure failure = SqlFailure.of(e);
            if (failure.kind() == SqlFailure.Kind.BAD_ROW) {
                return true;
            }
            timer.recordError();
            LOG.warn(
                    "A faster statement for {} failed, so its rows are sent whole and one in a"
                            + " statement. If that recurs, set {} to 1 and {} to true. {}",
                    write.target.name,
                    Db2SinkOptions.ROWS_PER_STATEMENT.key(),
                    Db2SinkOptions.ALWAYS_MERGE.key(),
                    failure.cause());
            if (!failure.sparesTransaction()) {
                throw failure.blamingTheForm();
            }
            return false;
        }
    }

    private void sendSingly(WriteStatement statement, List<PendingRow> rows, RowRefusal refused)
            throws SQLException {
        if (!rows.isEmpty()) {
            new RowSender(session, statement, refused).send(rows);
        }
    }
}
