// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.time.Duration;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** A further connection of the server check, which waits only briefly for a lock. */
final class ScratchClient {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);

    final Db2Session session;
    private final Db2Connection connection;
    private final ScratchSpace scratch;

    ScratchClient(ScratchSpace scratch, Db2Connection connection) throws SQLException {
        this.scratch = scratch;
        this.connection = connection;
        this.session = connection.session();
        session.setLockTimeout(LOCK_TIMEOUT);
    }

    /** Starts a local transaction. */
    ScratchClient begin() throws SQLException {
        session.connection().setAutoCommit(false);
        return this;
    }

    void commit() throws SQLException {
        session.connection().commit();
    }

    void upsert(ScratchTable table, int key, String value) throws SQLException {
        table.write(session, table.upsert(), ScratchTable.row(key, value));
    }

    /** Tries to write the key, and returns false if a lock is in the way. */
    boolean canUpsert(ScratchTable table, int key, String value) throws SQLException {
        try {
            upsert(table, key, value);
            return true;
        } catch (SQLException e) {
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.TRANSIENT) {
                throw e;
            }
            return false;
        }
    }

    BranchId start() throws SQLException, XAException {
        BranchId branch = scratch.newBranch();
        session.xa().start(branch, XAResource.TMNOFLAGS);
        return branch;
    }

    void end(BranchId branch) throws SQLException, XAException {
        session.xa().end(branch, XAResource.TMSUCCESS);
    }

    void prepare(BranchId branch) throws SQLException, XAException {
        end(branch);
        ServerProbe.expect("the vote", XAResource.XA_OK, session.xa().prepare(branch));
    }

    /** Prepares a branch that gives the key the value "xa". */
    BranchId prepared(ScratchTable table, int key) throws SQLException, XAException {
        BranchId branch = start();
        upsert(table, key, "xa");
        prepare(branch);
        return branch;
    }

    /** Drops the socket, which is all that the server sees of a killed client. */
    void die() {
        connection.abort();
        connection.disconnect();
    }

    void close() {
        connection.disconnect();
    }
}
