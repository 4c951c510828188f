// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.sql.SQLException;
import java.util.Locale;

/** A workload on a database, ready for any contender to run. */
final class Trial implements AutoCloseable {
    final BenchmarkDatabase database;
    final OrderWorkload workload;
    final WorkloadTables tables;
    final ExpectedRows expected;

    Trial(BenchmarkDatabase database, OrderWorkload workload) throws SQLException {
        this.database = database;
        this.workload = workload;
        this.expected = new ExpectedRows(workload);
        this.tables = new WorkloadTables(database.login, workload);
        tables.preload(expected.keyCount());
    }

    /** Runs a contender. Throws if the tables then differ from the model. */
    Measurement measure(String name, Contender contender, RunLength length) throws Exception {
        Measurement measurement = rehearse(name, contender, length);
        tables.check(name, expected.keyCount(), expected::revisionOf);
        return measurement;
    }

    /** Runs a contender without the check. Updates go on from the rows that the last run left. */
    Measurement rehearse(String name, Contender contender, RunLength length) throws Exception {
        if (workload.isPreloaded()) {
            tables.deleteWarmUpRows();
        } else {
            tables.empty();
            expected.reset();
        }
        Measurement run = contender.run(this, length);
        System.err.printf(
                Locale.ROOT,
                "%s; %s; %s: %,.0f changes/s for %.1f s, with %.1f + %.1f us of CPU each%n",
                database.title,
                workload.kind.title,
                name,
                run.rate(),
                run.seconds(),
                run.clientMicrosPerChange(),
                run.serverMicrosPerChange());
        return run;
    }

    @Override
    public void close() throws SQLException {
        tables.close();
    }
}
