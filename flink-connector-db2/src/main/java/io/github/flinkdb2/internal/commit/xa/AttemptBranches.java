// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.internal.sql.XaErrors;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.xa.Db2Committable;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The branches of one writer attempt: the open one, and those that are prepared and wait for their
 * checkpoint. Only the writer's I/O thread uses it, apart from the gauge.
 */
@Internal
public final class AttemptBranches {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptBranches.class);

    private final SinkConfig config;
    private final Db2Connection database;
    private final BranchResolver coordinator;
    private final UUID attempt;
    private final int subtask;

    private final Queue<Prepared> prepared = new ConcurrentLinkedQueue<>();

    private @Nullable TableName markerTable;
    private @Nullable Open open;
    private long sequence;
    private long lastMarker = Db2Committable.NO_MARKER;
    private long tag;

    public AttemptBranches(
            SinkConfig config, Db2Connection database, WriterStart start, int subtask) {
        this.config = config;
        this.database = database;
        this.coordinator = new BranchResolver(config, database);
        this.attempt = start.attempt();
        this.subtask = subtask;
        this.tag = start.restoredCheckpoint();
    }

    /** Makes sure of the marker table, unless markers are turned off. */
    public void useMarkers(CatalogReader catalog, TableKeeper keeper) {
        if (config.get(Db2SinkOptions.COMMIT_MARKERS)) {
            markerTable =
                    NameTemplate.resolveOwn(Db2SinkOptions.COMMIT_MARKER_TABLE, config, catalog);
            keeper.ensureOwn(CommitMarkers.shapeOf(markerTable));
        }
    }

    public boolean isOpen() {
        return open != null;
    }

    /** The session of the open branch, which is started if there is none. */
    public Db2Session enlist() {
        Open branch = open;
        try {
            if (branch == null) {
                branch =
                        new Open(
                                new BranchId(
                                        config.get(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX),
                                        subtask,
                                        attempt,
                                        ++sequence,
                                        tag),
                                database.session());
                open = branch;
                // This is what frees a branch whose client died between end and prepare.
                branch.session
                        .xa()
                        .setTransactionTimeout(
                                Db2Session.wholeSeconds(
                                        config.get(Db2SinkOptions.TRANSACTION_TIMEOUT)));
                branch.session.xa().start(branch.id, XAResource.TMNOFLAGS);
            }
        } catch (XAException e) {
            throw SqlFailure.of(XaErrors.toSql(e)).toException("Starting an XA branch");
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Starting an XA branch");
        }
        return branch.session;
    }

    /**
     * Notes that a replay over the open branch's rows, were they committed, would not be harmless.
     */
    public void markNotReplayable() {
        requireNonNull(open).replayable = false;
    }

    /**
     * Prepares the open branch for the checkpoint. There is nothing to commit if it changed
     * nothing.
     */
    public Optional<Db2Committable> prepare(long checkpoint) {
        Optional<Db2Committable> committable = prepareOpen(checkpoint);
        tag = checkpoint;
        return committable;
    }

    private Optional<Db2Committable> prepareOpen(long checkpoint) {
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
        Db2Committable committable = new Db2Committable(branch.id, markerTable, lastMarker);
        lastMarker = branch.id.sequence();
        prepared.add(new Prepared(committable, checkpoint, branch.replayable));
        return Optional.of(committable);
    }

    /** The branches that the completion of this checkpoint has committed, or soon will. */
    public Set<BranchId> preparedUpTo(long checkpoint) {
        return prepared.stream()
                .filter(branch -> branch.checkpoint <= checkpoint)
                .map(branch -> branch.committable.branch)
                .collect(Collectors.toSet());
    }

    public void forget(Set<BranchId> committed) {
        prepared.removeIf(branch -> committed.contains(branch.committable.branch));
    }

    public boolean holdsLocks() {
        return open != null || !prepared.isEmpty();
    }

    public boolean areAllReplayable() {
        return (open == null || open.replayable)
                && prepared.stream().allMatch(branch -> branch.replayable);
    }

    /**
     * Commits every branch ahead of its checkpoint, oldest first. The committer finds their
     * markers.
     */
    public void commitEarly() {
        prepareOpen(tag);
        for (Prepared branch = prepared.peek(); branch != null; branch = prepared.peek()) {
            coordinator.commit(branch.committable, false);
            prepared.remove();
        }
    }

    /** Rolls the open branch back, whatever state a failure has left it and its connection in. */
    public void rollBackOpen() {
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
            database.abort();
            database.disconnect();
            // A branch that was ended keeps its locks without its connection, and no later attempt
            // can list it. So this is retried even while the writer shuts down.
            try (Db2Connection another = Db2Connection.xa(config)) {
                new BranchResolver(config, another).rollBack(branch.id);
            }
        }
    }

    public long oldestPreparedAgeMillis() {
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
        final Db2Committable committable;
        final long checkpoint;
        final boolean replayable;
        final long sinceNanos = System.nanoTime();

        Prepared(Db2Committable committable, long checkpoint, boolean replayable) {
            this.committable = committable;
            this.checkpoint = checkpoint;
            this.replayable = replayable;
        }
    }
}
