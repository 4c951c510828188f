// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import java.util.Collection;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** A fault that has been injected through {@link Faults}. */
@PublicEvolving
public final class Fault {

    private final CallType call;
    private final boolean before;
    private final @Nullable String sqlPart;
    private final int times;
    private int toSkip;
    private int fired;

    Fault(CallType call, boolean before, @Nullable String sqlPart, int skip, int times) {
        this.call = call;
        this.before = before;
        this.sqlPart = sqlPart;
        this.toSkip = skip;
        this.times = times;
    }

    /** How many calls the fault has been applied to. */
    public synchronized int fired() {
        return fired;
    }

    /** Counts the call, and returns whether the fault applies to it. */
    synchronized boolean strikes(CallType made, boolean beforeIt, Collection<String> sql) {
        String part = sqlPart;
        if (made != call
                || beforeIt != before
                || fired == times
                || (part != null && sql.stream().noneMatch(text -> text.contains(part)))) {
            return false;
        }
        if (toSkip > 0) {
            toSkip--;
            return false;
        }
        fired++;
        return true;
    }
}
