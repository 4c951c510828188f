// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.sql.SetStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends one buffer to Db2, or stages it. It can send all of it again after a rollback. */
final class BufferFlush implements Writes {
    private final List<StatementBatch> batches;
    private final List<RejectedRow> refusedByClient;
    private final BadRows badRows;
    private final List<RejectedRow> refusedByDb2 = new ArrayList<>();
    private final Map<StatementBatch, Integer> refusedOfBatch = new IdentityHashMap<>();
    private List<RejectedRow> stagedLetters = List.of();

    BufferFlush(List<StatementBatch> batches, List<RejectedRow> refusedByClient, BadRows badRows) {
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
        refusedOfBatch.clear();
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
        RowRefusal refusal = (row, reason, cause) -> refuse(batch, row, reason, cause);
        SetStatement set = batch.statement.sql.set;
        try {
            if (set == null) {
                new RowSender(session, batch.statement, refusal).send(batch.rows);
            } else {
                new SetSender(session, batch.statement, set, refusal).send(batch.rows);
            }
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + batch.statement.target.name);
        }
    }

    private void refuse(
            StatementBatch batch, PendingRow row, String reason, @Nullable Throwable cause) {
        String problem = row.target.describeRow(row.values, row.target.key) + ": " + reason;
        refusedByDb2.add(badRows.reject(row.target.name, row.origin, problem, row.event, cause));
        refusedOfBatch.merge(batch, 1, Integer::sum);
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
        for (StatementBatch batch : batches) {
            int refused = refusedOfBatch.getOrDefault(batch, 0);
            metrics.written(batch.statement, batch.rows.size() - refused);
        }
        badRows.record(rejections());
    }
}
