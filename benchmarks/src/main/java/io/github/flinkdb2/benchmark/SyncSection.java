// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.benchmark.OrderWorkload.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Measures db2-sync from end to end, against {@link CdcJdbcJob}. */
final class SyncSection {
    private enum Phase {
        COPY("Copy", Kind.LOAD),
        BINLOG("Updates from the binlog", Kind.UNIFORM);

        final String title;

        /** The workload whose batch size the peer gets. */
        final Kind likeWorkload;

        Phase(String title, Kind likeWorkload) {
            this.title = title;
            this.likeWorkload = likeWorkload;
        }
    }

    private enum Tool {
        DB2_SYNC("db2-sync"),
        CDC_JDBC("Flink CDC and Flink JDBC, tuned");

        final String title;

        Tool(String title) {
            this.title = title;
        }
    }

    private static final int UPDATED = OrderWorkload.PRELOADED + 1;

    private final BenchmarkOptions settings;
    private final SourceDatabase mysql;
    private final ToIntFunction<Kind> batchSizes;
    private final int rows;
    private final SourceDatabase.Position beforeUpdates;

    /** The updates are in the binlog before any run, so that MySQL only has to send them. */
    SyncSection(BenchmarkOptions settings, SourceDatabase mysql, ToIntFunction<Kind> batchSizes)
            throws SQLException {
        this.settings = settings;
        this.mysql = mysql;
        this.batchSizes = batchSizes;
        this.rows = 2 * settings.rows;
        mysql.createOrders();
        mysql.writeOrders(rows, OrderWorkload.PRELOADED);
        this.beforeUpdates = mysql.position();
        mysql.writeOrders(rows, UPDATED);
    }

    void run(Report report, ResultsCsv csv) throws Exception {
        report.heading("From MySQL, end to end");
        report.startTable(
                Report.whole(rows) + " rows",
                "Contender",
                "Seconds",
                "Rows/s",
                "Client CPU, µs/row",
                "Relative to the hand-written job");
        try (BenchmarkDatabase database =
                        BenchmarkDatabase.open(settings.mainDatabase(), settings);
                WorkloadTables tables =
                        new WorkloadTables(database.login, OrderWorkload.of(Kind.LOAD, rows))) {
            // The server's JIT compiler would otherwise be at work during the first run only.
            tables.preload(rows / 2);
            for (Phase phase : Phase.values()) {
                RunSeries peer = measure(phase, Tool.CDC_JDBC, database, tables);
                for (Tool tool : Tool.values()) {
                    RunSeries run =
                            tool == Tool.CDC_JDBC ? peer : measure(phase, tool, database, tables);
                    report.row(
                            phase.title,
                            tool.title,
                            Report.tenths(run.median(Measurement::seconds)),
                            Report.whole(run.rate()),
                            Report.tenths(run.median(Measurement::clientMicrosPerChange)),
                            Report.hundredths(run.rate() / peer.rate()));
                    csv.add(database.id, phase, tool, run);
                }
            }
        }
        report.endTable();
    }

    private RunSeries measure(
            Phase phase, Tool tool, BenchmarkDatabase database, WorkloadTables tables)
            throws Exception {
        tables.empty();
        tables.preload(phase == Phase.BINLOG ? rows : 0);
        database.collectGarbage();
        RunSeries series = new RunSeries();
        try (SyncProcess job = start(phase, tool, database.login)) {
            String updated = "REVISION = " + UPDATED;
            double seconds =
                    job.secondsUntil(
                            () ->
                                    tables.count(
                                                            Orders.KEY
                                                                    + " = "
                                                                    + (rows - 1)
                                                                    + " AND "
                                                                    + updated)
                                                    == 1
                                            && tables.count(updated) == rows);
            series.add(
                    new Measurement(
                            rows, seconds, job.cpuSeconds(), Double.NaN, Double.NaN, Double.NaN));
        }
        tables.check(tool.title, rows, key -> UPDATED);
        return series;
    }

    private SyncProcess start(Phase phase, Tool tool, DatabaseLogin login) throws IOException {
        List<String> arguments =
                new ArrayList<>(
                        List.of(
                                String.valueOf(mysql.port()),
                                String.valueOf(batchSizes.applyAsInt(phase.likeWorkload))));
        Map<String, String> source = new HashMap<>(Map.of("tables", Orders.qualifiedName(0)));
        if (phase == Phase.BINLOG) {
            String offset = String.valueOf(beforeUpdates.offset());
            arguments.addAll(List.of(beforeUpdates.file(), offset));
            source.putAll(
                    Map.of(
                            "scan.startup.mode",
                            "specific-offset",
                            "scan.startup.specific-offset.file",
                            beforeUpdates.file(),
                            "scan.startup.specific-offset.pos",
                            offset));
        }
        // Both write to the same table, which db2-sync must therefore not widen.
        Map<String, String> pipeline =
                Map.of(
                        "schema.change.behavior",
                        "ignore",
                        "status-table",
                        Orders.SCHEMA + ".STATUS");
        return tool == Tool.CDC_JDBC
                ? SyncProcess.peer(settings, login, arguments)
                : SyncProcess.db2Sync(settings, mysql, login, source, pipeline);
    }
}
