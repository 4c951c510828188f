// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.OrphanRule;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the branches in doubt for one writer, on a connection of its own. It rolls back orphans,
 * which are branches that no checkpoint holds, and waits for the committers.
 *
 * <p>The waits matter when the committer runs in another task, or after a rescale in another
 * subtask. Locks alone would not make the writer wait: with DB2_SKIPINSERTED, a DELETE skips the
 * prepared insert of its key, and the row would stay.
 */
@Internal
public final class XaRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(XaRecovery.class);

    private static final long MAX_POLL_MILLIS = 200;

    private final SinkConfig config;
    private final Db2Connection connection;
    private final BranchResolver resolver;
    private final OrphanRule orphans;
    private final WriterStart start;

    public XaRecovery(Db2Access db2, WriterStart start, int subtask, int parallelism) {
        this.config = db2.config();
        this.connection = db2.xaConnection();
        this.resolver = new BranchResolver(db2);
        this.orphans = new OrphanRule(start.attempt(), subtask, parallelism);
        this.start = start;
    }

    /** Rolls back orphans, and waits until the restored checkpoint's branches are committed. */
    public void atStart() {
        long restored = start.restoredCheckpoint();
        if (config.find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX).isPresent()) {
            rollBack(branch -> orphans.isOrphanAtStart(branch, restored));
        }
        Set<UUID> attempts = start.restoredAttempts();
        if (!attempts.isEmpty()) {
            awaitCommit(
                    id -> attempts.contains(id.attempt()) && id.begunAfterCheckpoint() < restored);
        }
    }

    /** Rolls back branches that a failing attempt prepared after this attempt started. */
    void afterCompletion(long checkpoint) {
        if (orphans.isScanDue()) {
            rollBack(branch -> orphans.isOrphanLater(branch, checkpoint));
        }
    }

    /** Waits until Db2 lists none of these branches, whose checkpoint has completed. */
    void awaitCommit(Predicate<BranchId> due) {
        Duration limit = config.get(Db2SinkOptions.LOCK_TIMEOUT);
        long deadline = System.nanoTime() + limit.toNanos();
        for (long pause = 2; ; pause = Math.min(2 * pause, MAX_POLL_MILLIS)) {
            Optional<BranchId> waiting = resolver.inDoubtOfAnySink().stream().filter(due).findAny();
            if (waiting.isEmpty()) {
                return;
            } else if (System.nanoTime() - deadline > 0
                    || !connection.pause(Duration.ofMillis(pause))) {
                throw new Db2SinkException(
                        String.format(
                                "The branch %s was not committed within %s s of its checkpoint, and"
                                        + " later rows must not overtake it. Look for errors of the"
                                        + " committer, or raise connection.lock-timeout.",
                                waiting.get(), Db2Limits.wholeSeconds(limit)));
            }
        }
    }

    private void rollBack(Predicate<BranchId> isOrphan) {
        for (BranchId branch : resolver.inDoubt()) {
            // Once this attempt is stopped, the list may hold its successor's branches.
            if (isOrphan.test(branch) && !connection.isStopping()) {
                LOG.info("Rolling back the branch {}, which no checkpoint holds.", branch);
                resolver.rollBack(branch);
            }
        }
    }
}
