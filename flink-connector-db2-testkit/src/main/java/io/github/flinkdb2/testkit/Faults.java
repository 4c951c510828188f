// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.XAException;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * The faults of one {@link EmbeddedDb2}. They strike every connection to its URL from this JVM,
 * those of a job on a MiniCluster included.
 *
 * <pre>{@code
 * Fault lostReply = db.faults().after(Call.COMMIT).skip(2).cut();
 * }</pre>
 */
@PublicEvolving
public final class Faults {

    private final List<Fault> faults = new CopyOnWriteArrayList<>();

    Faults() {}

    /** Starts a fault that strikes before the call takes effect. */
    public Builder before(Call call) {
        return new Builder(call, true);
    }

    /**
     * Starts a fault that strikes after the call has succeeded, before its caller learns of that.
     */
    public Builder after(Call call) {
        return new Builder(call, false);
    }

    /** Removes all faults. */
    public void clear() {
        faults.clear();
    }

    void fire(Call call, boolean before, Collection<String> sql, Link link) throws SQLException {
        for (Fault fault : faults) {
            if (fault.strikes(call, before, sql)) {
                fault.effect.apply(link);
            }
        }
    }

    /** Says when a fault strikes. It is set by the method that says what it does. */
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
         * Only where the SQL holds this text. A call that ends a transaction matches by the SQL
         * that ran in it.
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

        /** Strikes this many calls in a row. The default is one. */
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
         * Fails an XA call with a code of {@link XAException}. XA_HEURCOM commits the branch;
         * XA_HEURRB and the XA_RB codes roll it back. Any other call reports SQLCODE -998.
         */
        public Fault failXa(int xaCode) {
            return set(
                    link -> {
                        throw new XaError(xaCode, "injected");
                    });
        }

        /** Cuts the connection. */
        public Fault cut() {
            return fail(SqlCode.CONNECTION_LOST.code);
        }

        /** Holds the call up, unless its connection is cut or aborted meanwhile. */
        public Fault delay(Duration duration) {
            return set(link -> link.sleep(duration));
        }

        /**
         * Runs the action while the call waits. It may use the database, and what it throws reaches
         * the caller.
         */
        public Fault run(Runnable action) {
            return set(link -> action.run());
        }

        private Fault set(Fault.Effect effect) {
            Fault fault = new Fault(call, before, sqlPart, skip, times, effect);
            faults.add(fault);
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
