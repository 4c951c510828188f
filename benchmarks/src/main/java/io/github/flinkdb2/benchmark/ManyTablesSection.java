// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measures what each table costs db2-sync, by creating and copying thousands with one row each. */
final class ManyTablesSection {
    private static final String DATABASE = "SMALL";

    private final BenchmarkOptions settings;
    private final SourceDatabase mysql;
    private int created;
    private int found;

    ManyTablesSection(BenchmarkOptions settings, SourceDatabase mysql) {
        this.settings = settings;
        this.mysql = mysql;
    }

    void run(Report report) throws Exception {
        report.heading("Many MySQL tables");
        report.startTable("Tables with one row", "Seconds", "db2-sync's CPU, seconds");
        mysql.execute("CREATE DATABASE " + DATABASE);
        for (int tables : List.of(2 * settings.tables, 10 * settings.tables)) {
            for (; created < tables; created++) {
                mysql.execute(
                        "CREATE TABLE "
                                + nameOf(created)
                                + " (ID INT PRIMARY KEY, NAME VARCHAR(40), AMOUNT DECIMAL(12,2))");
                mysql.execute(
                        "INSERT INTO " + nameOf(created) + " VALUES (" + created + ", 'row', 1)");
            }
            copyAll(report);
        }
        report.endTable();
    }

    private void copyAll(Report report) throws Exception {
        found = 0;
        try (BenchmarkDatabase database =
                        BenchmarkDatabase.open(BenchmarkDatabase.Id.STAND_IN, settings);
                Connection connection = database.login.connect();
                SyncProcess job =
                        SyncProcess.db2Sync(
                                settings,
                                mysql,
                                database.login,
                                Map.of("tables", DATABASE + ".\\.*"),
                                Map.of("name", "small"))) {
            double seconds =
                    job.secondsUntil(
                            () -> hasRow(connection, created - 1) && allHaveRows(connection));
            report.row(
                    Report.whole(created), Report.tenths(seconds), Report.tenths(job.cpuSeconds()));
        }
    }

    private boolean allHaveRows(Connection connection) {
        while (found < created && hasRow(connection, found)) {
            found++;
        }
        return found == created;
    }

    private static boolean hasRow(Connection connection, int table) {
        try (Statement query = connection.createStatement();
                ResultSet row = query.executeQuery("SELECT ID FROM " + nameOf(table))) {
            return row.next() && row.getInt(1) == table;
        } catch (SQLException notYetCreated) {
            return false;
        }
    }

    /** The tables sort by name as they do by number. */
    private static String nameOf(int table) {
        return String.format(Locale.ROOT, "%s.T%06d", DATABASE, table);
    }
}
