// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.internal.sql.XaErrors;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The branches of one writer attempt: the open one, and those that are prepared and wait for their
 * checkpoint. Only the writer's I/O thread uses it, apart from the gauge.
 */
final class AttemptBranches {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptBranches.class);

    private final SinkConfig config;
    private final Db2Connection connection;
    private final UUID attempt;
    private final int subtask;

    private final Queue<Prepared> prepared = new ConcurrentLinkedQueue<>();

    private final @Nullable TableName markerTable;
    private @Nullable Open open;
    private long sequence;
    private long lastMarker = PreparedBranch.NO_MARKER;
    private long lastCheckpoint;

    /** Creates the marker table if it is needed and missing. */
    AttemptBranches(Db2Access db2, Db2Connection connection, WriterStart start, int subtask) {
        this.config = db2.config();
        this.connection = connection;
        this.attempt = start.attempt();
        this.subtask = subtask;
        this.lastCheckpoint = start.restoredCheckpoint();
        this.markerTable =
                config.get(Db2SinkOptions.COMMIT_MARKERS)
                        ? BookkeepingTable.ofMarkers(db2).ensure().name()
                        : null;
    }

    boolean isOpen() {
        return open != null;
    }

    /** The session of the open branch, which is started if there is none. */
    Db2Session enlist() {
        try {
            return (open == null ? begin() : open).session;
        } catch (XAException e) {
            throw SqlFailure.of(XaErrors.toSql(e)).toException("Starting an XA branch");
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Starting an XA branch");
        }
    }

    private Open begin() throws SQLException, XAException {
        String prefix = config.get(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX);
        BranchId id = new BranchId(prefix, subtask, attempt, ++sequence, lastCheckpoint);
        Open branch = new Open(id, connection.session());
        open = branch;
        // Only this timeout frees a branch whose client died between end and prepare.
        Duration timeout = config.get(Db2SinkOptions.TRANSACTION_TIMEOUT);
        branch.session.xa().setTransactionTimeout(Db2Limits.wholeSeconds(timeout));
        branch.session.xa().start(id, XAResource.TMNOFLAGS);
        return branch;
    }

    /** Notes that replaying the open branch's rows after their commit would give wrong rows. */
    void markNotReplayable() {
        requireNonNull(open).replayable = false;
    }

    /** Prepares the open branch for the checkpoint. The result is empty if it changed nothing. */
    Optional<PreparedBranch> prepare(long checkpoint) {
        Optional<PreparedBranch> committable = prepareOpen(checkpoint);
        lastCheckpoint = checkpoint;
        return committable;
    }

    private Optional<PreparedBranch> prepareOpen(long checkpoint) {
        Open branch = open;
        if (branch == null) {
            return Optional.empty();
        }
        int vote;
        try {
            if (markerTable != null) {
                CommitMarkers.insert(branch.session, markerTable, branch.id);
            }
            branch.session.xa().end(branch.id, XAResource.TMSUCCESS);
            vote = branch.session.xa().prepare(branch.id);
            // IBM's driver can return an error code in place of a vote.
            if (vote != XAResource.XA_OK && (vote != XAResource.XA_RDONLY || markerTable != null)) {
                throw new XAException(vote);
            }
        } catch (XAException e) {
            throw SqlFailure.of(XaErrors.toSql(e)).toException("Preparing the branch " + branch.id);
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Preparing the branch " + branch.id);
        }
        open = null;
        if (vote == XAResource.XA_RDONLY) {
            return Optional.empty();
        }
        PreparedBranch committable = new PreparedBranch(branch.id, markerTable, lastMarker);
        lastMarker = branch.id.sequence();
        prepared.add(new Prepared(committable, checkpoint, branch.replayable));
        return Optional.of(committable);
    }

    /** The branches that the completion of this checkpoint has committed, or soon will. */
    Set<BranchId> preparedUpTo(long checkpoint) {
        return prepared.stream()
                .filter(branch -> branch.checkpoint <= checkpoint)
                .map(branch -> branch.committable.branch)
                .collect(Collectors.toSet());
    }

    void forget(Set<BranchId> committed) {
        prepared.removeIf(branch -> committed.contains(branch.committable.branch));
    }

    boolean holdsLocks() {
        return open != null || !prepared.isEmpty();
    }

    boolean areAllReplayable() {
        return (open == null || open.replayable)
                && prepared.stream().allMatch(branch -> branch.replayable);
    }

    /** Commits all branches early, oldest first. Their markers prove that to the committer. */
    void commitEarly() {
        prepareOpen(lastCheckpoint);
        for (Prepared branch = prepared.peek(); branch != null; branch = prepared.peek()) {
            new BranchResolver(config, connection).commit(branch.committable, false);
            prepared.remove();
        }
    }

    /** Rolls the open branch back, whatever state a failure has left it and its connection in. */
    void rollBackOpen() {
        Open branch = open;
        if (branch == null) {
            return;
        }
        open = null;
        try {
            try {
                branch.session.xa().end(branch.id, XAResource.TMFAIL);
            } catch (XAException e) {
                LOG.debug("The branch {} had ended or was rolled back.", branch.id, e);
            }
            branch.session.xa().rollback(branch.id);
        } catch (XAException | SQLException e) {
            connection.abort();
            connection.disconnect();
            // A branch that was ended keeps its locks without its connection, and no later attempt
            // can list it. So this is retried even while the writer shuts down.
            try (Db2Access another = new Db2Access(config)) {
                new BranchResolver(another).rollBack(branch.id);
            }
        }
    }

    long oldestPreparedAgeMillis() {
        Prepared oldest = prepared.peek();
        return oldest == null
                ? 0
                : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - oldest.sinceNanos);
    }

    private static final class Open {
        final BranchId id;
        final Db2Session session;
        boolean replayable = true;

        Open(BranchId id, Db2Session session) {
            this.id = id;
            this.session = session;
        }
    }

    private static final class Prepared {
        final PreparedBranch committable;
        final long checkpoint;
        final boolean replayable;
        final long sinceNanos = System.nanoTime();

        Prepared(PreparedBranch committable, long checkpoint, boolean replayable) {
            this.committable = committable;
            this.checkpoint = checkpoint;
            this.replayable = replayable;
        }
    }
}
