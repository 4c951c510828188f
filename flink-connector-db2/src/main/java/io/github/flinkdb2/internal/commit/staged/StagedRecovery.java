// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.internal.commit.OrphanRule;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterStart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles the flushes that earlier attempts of a writer have left in the staging table. */
@Internal
public final class StagedRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(StagedRecovery.class);

    final StagingTable staging;
    private final Db2Access db2;
    private final StagedFlush.Reader reader;
    private final WriterStart start;
    private final OrphanRule orphans;

    public StagedRecovery(
            Db2Access db2,
            StagedFlush.Reader reader,
            WriterStart start,
            int subtask,
            int parallelism) {
        this.db2 = db2;
        this.staging = StagingTable.of(db2);
        this.reader = reader;
        this.start = start;
        this.orphans = new OrphanRule(start.attempt(), subtask, parallelism);
    }

    /**
     * Removes the flushes that no checkpoint holds, and applies those of the restored one. It
     * applies those of all subtasks, since after a rescale any of them may have this writer's keys.
     */
    public void atStart() {
        long restored = start.restoredCheckpoint();
        List<StagedRows> flushes = staging.flushes();
        discard(flushes, flush -> orphans.isOrphanAtStart(flush, restored));
        Map<UUID, Long> due = new HashMap<>();
        for (StagedRows flush : flushes) {
            if (start.restoredAttempts().contains(flush.attempt())
                    && flush.begunAfterCheckpoint() < restored) {
                due.merge(flush.attempt(), flush.lastRow, Math::max);
            }
        }
        due.forEach(this::applyUpTo);
        if (!db2.config().stagesRows()) {
            staging.dropIfEmpty();
        }
    }

    /** Removes flushes that a failing attempt staged after this attempt started. */
    void afterCompletion(long checkpoint) {
        if (orphans.isScanDue()) {
            discard(staging.flushes(), flush -> orphans.isOrphanLater(flush, checkpoint));
        }
    }

    void applyUpTo(UUID attempt, long lastRow) {
        new StagedApplier(db2, staging, reader, attempt).applyUpTo(lastRow);
    }

    private void discard(List<StagedRows> flushes, Predicate<StagedRows> isOrphan) {
        List<StagedRows> found = flushes.stream().filter(isOrphan).collect(Collectors.toList());
        if (!found.isEmpty()) {
            long rows = found.stream().mapToLong(StagedRows::count).sum();
            LOG.info("Removing {} rows from {}, which no checkpoint holds.", rows, staging.name);
            staging.discard(found);
        }
    }
}
