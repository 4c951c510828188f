// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.engine.DatabaseEngine.Interceptor;
import io.github.flinkdb2.testkit.internal.engine.XaError;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.transaction.xa.XAException;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * The faults of one {@link EmbeddedDb2}. They apply to every connection to its URL from this JVM,
 * including the connections of a job on a MiniCluster.
 *
 * <pre>{@code
 * Fault lostReply = db.faults().after(Call.COMMIT).skip(2).cut();
 * }</pre>
 */
@PublicEvolving
public final class Faults {
    /** What a fault does to the connection that it applies to. */
    private interface Effect {
        void apply(ClientLink link) throws SQLException;
    }

    private final List<Interceptor> faults;

    Faults(List<Interceptor> faults) {
        this.faults = faults;
    }

    /** Begins to define a fault that occurs before the call takes effect. */
    public Builder before(Call call) {
        return new Builder(call, true);
    }

    /** Begins to define a fault that occurs after the call succeeds, but before it returns. */
    public Builder after(Call call) {
        return new Builder(call, false);
    }

    /** Removes all faults. */
    public void clear() {
        faults.clear();
    }

    /** Chooses the calls that a fault applies to. The method that names its effect injects it. */
    @PublicEvolving
    public final class Builder {

        private final Call call;
        private final boolean before;
        private @Nullable String sqlPart;
        private int skip;
        private int times = 1;

        private Builder(Call call, boolean before) {
            this.call = call;
            this.before = before;
        }

        /**
         * Limits the fault to calls whose SQL contains this text. A call that ends a transaction is
         * matched against the SQL that ran in the transaction.
         */
        public Builder matching(String sqlPart) {
            this.sqlPart = sqlPart;
            return this;
        }

        /** Lets this many calls pass first. */
        public Builder skip(int calls) {
            skip = notNegative(calls);
            return this;
        }

        /** Applies the fault to this many consecutive calls. The default is one. */
        public Builder times(int calls) {
            times = notNegative(calls);
            return this;
        }

        /**
         * Fails the call with a SQLCODE. As in Db2, -911, -4498 and -30108 roll the transaction
         * back, and -4499 loses the connection. An XA call reports XAER_RMERR, or XAER_RMFAIL for
         * -4499.
         */
        public Fault fail(int sqlCode) {
            String tokens =
                    sqlCode == SqlCode.LOCK_TIMEOUT.code
                            ? "68"
                            : sqlCode == SqlCode.REORG_PENDING.code ? "7;injected" : "injected";
            return set(
                    link -> {
                        throw SqlCode.error(sqlCode, tokens);
                    });
        }

        /**
         * Fails an XA call with a code of {@link XAException}. XA_HEURCOM commits the transaction;
         * XA_HEURRB and the XA_RB codes roll it back. Any other call reports SQLCODE -998.
         */
        public Fault failXa(int xaCode) {
            return set(
                    link -> {
                        throw new XaError(xaCode, "injected");
                    });
        }

        /** Drops the connection. */
        public Fault cut() {
            return fail(SqlCode.CONNECTION_LOST.code);
        }

        /** Delays the call. The delay ends early if the connection is dropped or aborted. */
        public Fault delay(Duration duration) {
            return set(link -> link.sleep(duration));
        }

        /**
         * Runs the action while the call waits. The action may use the database, and an exception
         * that it throws reaches the caller.
         */
        public Fault run(Runnable action) {
            return set(link -> action.run());
        }

        private Fault set(Effect effect) {
            Fault fault = new Fault(CallType.valueOf(call.name()), before, sqlPart, skip, times);
            faults.add(
                    (made, beforeIt, sql, link) -> {
                        if (fault.strikes(made, beforeIt, sql)) {
                            effect.apply(link);
                        }
                    });
            return fault;
        }

        private int notNegative(int calls) {
            if (calls < 0) {
                throw new IllegalArgumentException(
                        "The number of calls must not be negative: " + calls);
            }
            return calls;
        }
    }
}
