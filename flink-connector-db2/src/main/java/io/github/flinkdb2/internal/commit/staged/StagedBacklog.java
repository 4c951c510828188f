// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.internal.commit.FenceMarkers;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** The staged rows of a sink, as db2-sync's commands see them from outside of the job. */
@Internal
public final class StagedBacklog {
    private final Db2Access db2;
    private final StagingTable staging;
    private final StagedFlush.Reader reader;

    public StagedBacklog(Db2Access db2, StagedFlush.Reader reader) {
        this.db2 = db2;
        this.staging = StagingTable.of(db2);
        this.reader = reader;
    }

    /** Stages a flush, reads it back and removes it. Returns the name of the staging table. */
    public TableName tryOut() {
        StagedRows trial = new StagedRows(UUID.randomUUID(), 0, WriterSignal.NO_CHECKPOINT, 0, 1);
        staging.add(trial, new FenceMarkers(db2).markerOf(trial.attempt(), 0, 1));
        try {
            db2.connection()
                    .call(
                            "Reading " + staging.name,
                            session -> staging.next(session, trial.attempt(), 0, 1))
                    .ifPresent(flush -> flush.read(reader));
        } finally {
            discard(trial);
        }
        return staging.name;
    }

    /** One entry for each attempt and checkpoint, each attempt's in order. */
    public List<StagedRows> list() {
        Map<Map.Entry<UUID, Long>, StagedRows> runs = new LinkedHashMap<>();
        for (StagedRows flush : staging.flushes()) {
            runs.merge(
                    Map.entry(flush.attempt(), flush.begunAfterCheckpoint()),
                    flush,
                    (first, next) ->
                            new StagedRows(
                                    first.attempt(),
                                    first.subtask(),
                                    first.begunAfterCheckpoint(),
                                    first.afterRow,
                                    next.lastRow));
        }
        return List.copyOf(runs.values());
    }

    /** Applies these rows, after any earlier ones of their attempt. */
    public void apply(StagedRows rows) {
        new StagedApplier(db2, staging, reader, rows.attempt()).applyUpTo(rows.lastRow);
        staging.dropIfEmpty();
    }

    public void discard(StagedRows rows) {
        staging.discard(rows.attempt(), rows.afterRow, rows.lastRow);
        staging.dropIfEmpty();
    }
}
