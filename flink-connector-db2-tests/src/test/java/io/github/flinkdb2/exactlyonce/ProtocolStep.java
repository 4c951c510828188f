// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.util.Set;
import javax.transaction.xa.XAException;

/** A call that a protocol makes, at which a fault can strike. */
enum ProtocolStep {
    START(Delivery.XA, Call.START, ""),
    WRITE(Delivery.XA, Call.WRITE, "INTO \"APP\"."),
    END(Delivery.XA, Call.END, ""),
    PREPARE(Delivery.XA, Call.PREPARE, ""),
    COMMIT(Delivery.XA, Call.COMMIT, "INTO \"APP\"."),
    ROLLBACK(Delivery.XA, Call.ROLLBACK, ""),
    RECOVER(Delivery.XA, Call.RECOVER, ""),

    STAGE(Delivery.STAGED, Call.WRITE, "INSERT INTO \"DB2INST1\".\"FLINK_DB2_STAGED_job\""),
    MOVE_MARKER(Delivery.STAGED, Call.WRITE, "UPDATE \"DB2INST1\".\"FLINK_DB2_COMMITS\""),
    APPLY(Delivery.STAGED, Call.WRITE, "INTO \"APP\"."),
    UNSTAGE(Delivery.STAGED, Call.WRITE, "DELETE FROM \"DB2INST1\".\"FLINK_DB2_STAGED_job\""),
    COMMIT_APPLIED(Delivery.STAGED, Call.COMMIT, "INTO \"APP\"."),
    ADD_MARKER(Delivery.STAGED, Call.WRITE, "INSERT INTO \"DB2INST1\".\"FLINK_DB2_COMMITS\""),
    REMOVE_ORPHAN(Delivery.STAGED, Call.WRITE, UNSTAGE.sql);

    /** What a fault does. Only an error that the sink does not retry is sure to restart the job. */
    enum Effect {
        CUT,
        ERROR,
        LASTING_ERROR
    }

    private static final int TABLE_SPACE_FULL = -289;

    final Delivery protocol;
    private final Call call;
    private final String sql;

    ProtocolStep(Delivery protocol, Call call, String sql) {
        this.protocol = protocol;
        this.call = call;
        this.sql = sql;
    }

    /** Whether the step comes only after a start or restart. */
    boolean isPartOfRecovery() {
        return Set.of(ROLLBACK, RECOVER, ADD_MARKER, REMOVE_ORPHAN).contains(this);
    }

    Faults.Builder around(Faults faults, boolean before) {
        Faults.Builder at = before ? faults.before(call) : faults.after(call);
        return sql.isEmpty() ? at : at.matching(sql);
    }

    Fault strike(Faults.Builder at, Effect effect) {
        if (effect == Effect.CUT) {
            return at.cut();
        } else if (protocol == Delivery.XA && call != Call.WRITE) {
            return at.failXa(
                    effect == Effect.ERROR ? XAException.XAER_RMFAIL : XAException.XAER_RMERR);
        }
        return at.fail(effect == Effect.ERROR ? -911 : TABLE_SPACE_FULL);
    }
}
