// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A workload on a database, ready for any contender to run. */
final class Trial implements AutoCloseable {
    final BenchmarkDatabase database;
    final OrderWorkload workload;
    final WorkloadTables tables;

    Trial(BenchmarkDatabase database, OrderWorkload workload) throws SQLException {
        this.database = database;
        this.workload = workload;
        this.tables = new WorkloadTables(database.login, workload);
    }

    /** Resets the tables and runs a contender. Throws if the tables then differ from the model. */
    Measurement measure(String name, Contender contender) throws Exception {
        tables.reset();
        Measurement measurement = contender.run(this);
        tables.check(name);
        String run = String.join("; ", database.title, workload.kind.title, name);
        System.err.printf(Locale.ROOT, "%s: %,.0f changes/s%n", run, measurement.rate());
        return measurement;
    }

    /**
     * Runs the contenders in turn. Each round starts with a different one, so that the order
     * favours none.
     */
    Map<Contender.Id, RunSeries> interleave(Map<Contender.Id, Contender> contenders, int rounds)
            throws Exception {
        Map<Contender.Id, RunSeries> results = new EnumMap<>(Contender.Id.class);
        List<Map.Entry<Contender.Id, Contender>> order = new ArrayList<>(contenders.entrySet());
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<Contender.Id, Contender> each : order) {
                results.computeIfAbsent(each.getKey(), id -> new RunSeries())
                        .add(measure(each.getKey().title, each.getValue()));
            }
            Collections.rotate(order, -1);
        }
        return results;
    }

    @Override
    public void close() throws SQLException {
        tables.close();
    }
}
