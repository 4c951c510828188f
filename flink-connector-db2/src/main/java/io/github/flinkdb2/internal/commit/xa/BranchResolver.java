// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_RMERR;
import static javax.transaction.xa.XAException.XA_HEURCOM;
import static javax.transaction.xa.XAException.XA_HEURHAZ;
import static javax.transaction.xa.XAException.XA_HEURMIX;
import static javax.transaction.xa.XAException.XA_HEURRB;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.LostRows;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.XaErrors;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists, commits and rolls back branches, on a connection that has no open branch. */
@Internal
public final class BranchResolver {
    private static final Logger LOG = LoggerFactory.getLogger(BranchResolver.class);

    private final SinkConfig config;
    private final Db2Connection connection;

    public BranchResolver(Db2Access db2) {
        this(db2.config(), db2.xaConnection());
    }

    BranchResolver(SinkConfig config, Db2Connection connection) {
        this.config = config;
        this.connection = connection;
    }

    /** The prepared branches that have the sink's prefix. */
    public List<BranchId> inDoubt() {
        String prefix = config.get(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX);
        return inDoubtOfAnySink().stream()
                .filter(branch -> branch.prefix().equals(prefix))
                .collect(Collectors.toList());
    }

    Set<BranchId> inDoubtOfAnySink() {
        return connection.call("Listing the branches in doubt", BranchResolver::list);
    }

    private static Set<BranchId> list(Db2Session session) throws SQLException {
        try {
            return recover(session);
        } catch (XAException e) {
            throw XaErrors.toSql(e);
        }
    }

    private static Set<BranchId> recover(Db2Session session) throws SQLException, XAException {
        Set<BranchId> ours = new LinkedHashSet<>();
        Set<String> seen = new HashSet<>();
        int flags = XAResource.TMSTARTRSCAN;
        int known;
        // Some drivers repeat all Xids on each call, so the scan ends when a call adds none.
        do {
            known = seen.size();
            for (Xid xid : Objects.requireNonNullElse(session.xa().recover(flags), new Xid[0])) {
                String global = Arrays.toString(xid.getGlobalTransactionId());
                seen.add(global + Arrays.toString(xid.getBranchQualifier()));
                BranchId.decode(xid).ifPresent(ours::add);
            }
            flags = XAResource.TMNOFLAGS;
        } while (seen.size() > known);
        session.xa().recover(XAResource.TMENDRSCAN);
        return ours;
    }

    /** Rolls a branch back, whether or not Db2 still knows it. */
    public void rollBack(BranchId branch) {
        connection.run("Rolling back the branch " + branch, session -> rollBack(session, branch));
    }

    private static void rollBack(Db2Session session, BranchId branch) throws SQLException {
        try {
            session.xa().rollback(branch);
        } catch (XAException e) {
            if (e.errorCode == XA_HEURRB) {
                forget(session, branch);
            } else if (e.errorCode == XA_HEURCOM || mayBeMixed(e)) {
                forget(session, branch);
                throw new BadInputException(
                        String.format(
                                "The branch %s belongs to no checkpoint, but was committed by hand,"
                                    + " at least in part (%s). A replay will write its rows again."
                                    + " Check append-only tables, then start the job again.",
                                branch, XaErrors.nameOf(e)),
                        e);
            } else if (e.errorCode != XAER_NOTA && !XaErrors.isRolledBack(e)) {
                throw XaErrors.toSql(e);
            }
        }
    }

    /** Commits a branch that the user chose from {@link #inDoubt}. */
    public void commit(BranchId branch) {
        commit(new PreparedBranch(branch, null, PreparedBranch.NO_MARKER), false);
    }

    /**
     * Commits a prepared branch, or makes sure that it was committed.
     *
     * @param restored whether an earlier attempt may have committed it
     */
    void commit(PreparedBranch committable, boolean restored) {
        int attempts = config.get(Db2SinkOptions.MAX_COMMIT_ATTEMPTS);
        BranchId branch = committable.branch;
        boolean mayBeCommitted = restored;
        for (int attempt = 1; ; attempt++) {
            boolean last = attempt >= attempts;
            try {
                if (tryCommit(connection.session(), committable, mayBeCommitted)) {
                    prune(committable);
                    return;
                } else if (last) {
                    reportLost(
                            branch,
                            "Db2 does not know it, and nothing shows that it was committed");
                    return;
                }
                // Another thread's commit of the same branch may still be under way.
            } catch (SQLException e) {
                SqlFailure failure = SqlFailure.of(e);
                connection.disconnect();
                if (last || !failure.isRetryable()) {
                    throw failure.toException("Committing the branch " + branch);
                }
                LOG.warn(
                        "Committing the branch {} will be tried again. {}",
                        branch,
                        failure.describe());
                mayBeCommitted = true;
            }
            if (!connection.backOff(attempt - 1)) {
                throw new Db2SinkException("Stopped while committing the branch " + branch + ".");
            }
        }
    }

    /** Returns false if Db2 does not know the branch and there is no proof of its commit. */
    private boolean tryCommit(
            Db2Session session, PreparedBranch committable, boolean mayBeCommitted)
            throws SQLException {
        BranchId branch = committable.branch;
        try {
            session.xa().commit(branch, false);
            return true;
        } catch (XAException e) {
            if (e.errorCode == XA_HEURCOM) {
                forget(session, branch);
                return true;
            } else if (XaErrors.isRolledBack(e) || e.errorCode == XA_HEURRB || mayBeMixed(e)) {
                reportLost(branch, "Db2 answered " + XaErrors.nameOf(e));
                forget(session, branch);
                return true;
            }
            boolean gone =
                    e.errorCode == XAER_NOTA
                            || (e.errorCode == XAER_RMERR
                                    && !XaErrors.isConnectionLost(e)
                                    && !list(session).contains(branch));
            if (!gone) {
                throw XaErrors.toSql(e);
            }
        }
        if (committable.markerTable != null) {
            return CommitMarkers.proveCommit(session, committable.markerTable, branch);
        } else if (mayBeCommitted) {
            LOG.warn(
                    "Db2 does not know the branch {}. Without commit markers it is taken as"
                            + " committed.",
                    branch);
        }
        return mayBeCommitted;
    }

    /** Whether a manual decision may have committed only a part of the branch. */
    private static boolean mayBeMixed(XAException e) {
        return e.errorCode == XA_HEURMIX || e.errorCode == XA_HEURHAZ;
    }

    private void reportLost(BranchId branch, String evidence) {
        String loss =
                String.format(
                        "The branch %s belongs to a completed checkpoint but was rolled back: %s."
                                + " Its rows are lost.",
                        branch, evidence);
        LostRows.report(config, loss);
    }

    private void prune(PreparedBranch committed) {
        try {
            CommitMarkers.prunePrevious(connection.session(), committed);
        } catch (SQLException e) {
            connection.disconnect();
            LOG.warn(
                    "An old commit marker stays, which does no harm. {}",
                    SqlFailure.of(e).describe());
        }
    }

    private static void forget(Db2Session session, BranchId branch) throws SQLException {
        try {
            session.xa().forget(branch);
        } catch (XAException e) {
            LOG.info("Db2 did not forget the branch {}: {}", branch, XaErrors.nameOf(e));
        }
    }
}
