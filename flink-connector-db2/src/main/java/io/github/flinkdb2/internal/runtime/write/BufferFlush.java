// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends one buffer to Db2, or stages it. It can send all of it again after a rollback. */
final class BufferFlush implements Writes {
    private final List<StatementBatch> batches;
    private final List<RejectedRow> refusedByClient;
    private final BadRows badRows;
    private final StatementForms forms;

    /** The deduplicated rows that Db2 refused, and whose changes were written one by one. */
    private final Set<PendingRow> unfolded = Collections.newSetFromMap(new IdentityHashMap<>());

    /** For each statement, the rows that it wrote less those of its batches. */
    private final Map<WriteStatement, Integer> corrections = new IdentityHashMap<>();

    private final List<RejectedRow> refusedByDb2 = new ArrayList<>();

    private List<RejectedRow> stagedLetters = List.of();

    BufferFlush(
            List<StatementBatch> batches,
            List<RejectedRow> refusedByClient,
            BadRows badRows,
            StatementForms forms) {
        this.forms = forms;
        this.batches = batches;
        this.refusedByClient = refusedByClient;
        this.badRows = badRows;
    }

    /** Adds dead letters that were counted and logged when they were staged. */
    BufferFlush withLetters(List<RejectedRow> letters) {
        stagedLetters = letters;
        return this;
    }

    @Override
    public void sendTo(Db2Session session) {
        refusedByDb2.clear();
        unfolded.clear();
        corrections.clear();
        batches.forEach(batch -> send(session, batch));
        int refused = refusedByDb2.size();
        List<RejectedRow> letters = new ArrayList<>(stagedLetters);
        letters.addAll(rejections());
        badRows.lettersFor(letters).ifPresent(batch -> send(session, batch));
        if (refusedByDb2.size() > refused) {
            throw new BadInputException(
                    "The dead-letter table refused a bad row. "
                            + refusedByDb2.get(refused).problem);
        }
    }

    private void send(Db2Session session, StatementBatch batch) {
        WriteStatement statement = batch.statement;
        List<PendingRow> rows = batch.rows;
        if (!unfolded.isEmpty()) {
            rows = new ArrayList<>(rows);
            rows.removeIf(unfolded::contains);
            corrections.merge(statement, rows.size() - batch.rows.size(), Integer::sum);
        }
        BufferLane oneByOne = BufferLane.of(Placement.Order.PER_KEY);
        RowRefusal refusal =
                (row, reason, cause) -> {
                    corrections.merge(statement, -1, Integer::sum);
                    if (!row.keepsChanges()) {
                        refuse(row, reason, cause);
                    } else {
                        unfolded.add(row);
                        row.changesLeftBy(statement.op).forEach(oneByOne::add);
                    }
                };
        try {
            new BatchSender(session, forms, statement, refusal).send(rows, batch.inAnyOrder);
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + statement.target.name);
        }
        for (StatementBatch again : oneByOne.batches()) {
            corrections.merge(again.statement, again.rows.size(), Integer::sum);
            send(session, again);
        }
    }

    private void refuse(PendingRow row, String reason, @Nullable Throwable cause) {
        String problem = row.target.describeRow(row.values, row.target.key) + ": " + reason;
        refusedByDb2.add(
                badRows.reject(
                        row.target.name, row.origin, problem, EventText.make(row.event), cause));
    }

    private List<RejectedRow> rejections() {
        List<RejectedRow> all = new ArrayList<>(refusedByClient);
        all.addAll(refusedByDb2);
        return all;
    }

    @Override
    public boolean isReplayable() {
        return (rejections().isEmpty() || !badRows.keepsDeadLetters())
                && batches.stream().allMatch(batch -> batch.statement.isReplayable());
    }

    @Override
    public int size() {
        return batches.stream().mapToInt(batch -> batch.rows.size()).sum()
                + lettersToStage().size();
    }

    @Override
    public void stage(DataOutput out) throws IOException {
        StagedFlushReader.write(batches, lettersToStage(), out);
    }

    private List<RejectedRow> lettersToStage() {
        return badRows.keepsDeadLetters() ? refusedByClient : List.of();
    }

    @Override
    public void applied() {
        badRows.record(rejections());
    }

    /** Updates the writer's metrics. Call it only once the flush can no longer be retried. */
    void record(WriterMetrics metrics) {
        Map<WriteStatement, Integer> written = new IdentityHashMap<>(corrections);
        batches.forEach(batch -> written.merge(batch.statement, batch.rows.size(), Integer::sum));
        written.forEach(metrics::written);
        badRows.record(rejections());
    }
}
