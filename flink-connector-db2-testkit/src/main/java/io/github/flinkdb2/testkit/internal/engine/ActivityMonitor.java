// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.flink.annotation.Internal;

/** What clients have done to one database, for tests to look at. */
@Internal
public final class ActivityMonitor {

    private static final int MAX_LOGGED_STATEMENTS = 10_000;

    public final AtomicInteger lockTimeouts = new AtomicInteger();
    public final AtomicInteger lockEscalations = new AtomicInteger();
    public final LongAccumulator peakOpenStatements = new LongAccumulator(Math::max, 0);

    public final Set<ClientLink> links = ConcurrentHashMap.newKeySet();
    private final Set<String> statements = new LinkedHashSet<>();

    synchronized void log(String sql) {
        if (statements.add(sql) && statements.size() > MAX_LOGGED_STATEMENTS) {
            statements.remove(statements.iterator().next());
        }
    }

    public synchronized List<String> statements() {
        return List.copyOf(statements);
    }
}
