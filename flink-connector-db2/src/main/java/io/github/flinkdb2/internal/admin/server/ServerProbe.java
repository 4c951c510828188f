// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.util.Objects;
import javax.transaction.xa.XAException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** One thing that the sink relies on, and the work that shows whether it holds. */
final class ServerProbe {
    /** Throws if the server does not do what is claimed. */
    interface Proof {
        void run(ScratchSpace scratch) throws SQLException, XAException;
    }

    /** Thrown where a probe can get no answer, as when the time limit is too short. */
    static final class Undecided extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Undecided(String reason) {
            super(reason);
        }
    }

    final String claim;
    final Proof proof;

    ServerProbe(String claim, Proof proof) {
        this.claim = claim;
        this.proof = proof;
    }

    static void expect(String what, @Nullable Object expected, @Nullable Object found) {
        if (!Objects.equals(expected, found)) {
            throw new Db2SinkException(
                    "Expected " + what + " " + expected + ", but found " + found + ".");
        }
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Db2SinkException(otherwise);
        }
    }

    /** Returns the error with which the work fails, which must be of the given kind. */
    static SQLException refusal(
            SqlFailure.Kind kind, String what, ThrowingRunnable<SQLException> work)
            throws SQLException {
        try {
            work.run();
        } catch (SQLException e) {
            if (SqlFailure.of(e).kind() != kind) {
                throw e;
            }
            return e;
        }
        throw new Db2SinkException("Db2 accepted " + what + ".");
    }
}
