// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.TableId;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.config.ServerIdRange;

/** Checks that MySQL can be synced, and says how to fix each problem. */
final class MySqlChecks {
    private final MySqlSettings settings;
    private final MySqlSession mysql;
    private final List<CheckResult> findings = new ArrayList<>();

    private MySqlChecks(MySqlSettings settings, MySqlSession mysql) {
        this.settings = settings;
        this.mysql = mysql;
    }

    static List<CheckResult> run(MySqlSettings settings) {
        try (MySqlSession mysql = new MySqlSession(settings)) {
            MySqlChecks checks = new MySqlChecks(settings, mysql);
            checks.findings.add(
                    CheckResult.ok("MySQL login, version " + mysql.variable("version")));
            checks.checkBinlog();
            checks.checkPrivileges();
            checks.checkZone();
            checks.checkTables();
            return checks.findings;
        } catch (SQLException e) {
            return List.of(CheckResult.failed(String.valueOf(MySqlErrors.explain(e).getMessage())));
        }
    }

    private void checkBinlog() throws SQLException {
        expect("log_bin", "ON", "Start MySQL with --log-bin.");
        expect("binlog_format", "ROW", "Run SET PERSIST binlog_format = 'ROW'.");
        expect("binlog_row_image", "FULL", "Run SET PERSIST binlog_row_image = 'FULL'.");
        expect("binlog_row_value_options", "", "Run SET PERSIST binlog_row_value_options = ''.");
        expect(
                "binlog_transaction_compression",
                "OFF",
                "Run SET PERSIST binlog_transaction_compression = OFF.");
        ServerIdRange ids = settings.config().getServerIdRange();
        long own = Long.parseLong(mysql.variable("server_id"));
        if (ids != null && own >= ids.getStartServerId() && own <= ids.getEndServerId()) {
            findings.add(
                    CheckResult.failed(
                            "server-id " + ids + " holds MySQL's own id " + own,
                            "Choose another range."));
        }
    }

    /** An older server that lacks a variable passes, since it always behaves as wanted. */
    private void expect(String variable, String wanted, String remedy) throws SQLException {
        String value = mysql.variable(variable);
        findings.add(
                value.isEmpty() || value.equals(wanted)
                        ? CheckResult.ok("MySQL " + variable + " is '" + value + "'")
                        : CheckResult.failed("MySQL " + variable + " is '" + value + "'", remedy));
    }

    /** Tries what each privilege allows, as grants may come through roles. */
    private void checkPrivileges() throws SQLException {
        String account = mysql.query("SELECT CURRENT_USER()").get(0).get(0);
        String user = "'" + account.replaceFirst("@(?=[^@]*$)", "'@'") + "'";
        if (!mysql.variable("log_bin").equals("ON")) {
            return;
        }
        attempt(
                "MySQL privilege REPLICATION CLIENT",
                "SHOW BINARY LOGS",
                "Run GRANT REPLICATION CLIENT ON *.* TO " + user + ".");
        if (!settings.config().getStartupOptions().isSnapshotOnly()) {
            attempt(
                    "MySQL privilege REPLICATION SLAVE",
                    "SHOW BINLOG EVENTS LIMIT 0",
                    "Run GRANT REPLICATION SLAVE ON *.* TO " + user + ".");
        }
    }

    private void attempt(String subject, String sql, String remedy) {
        try {
            mysql.query(sql);
            findings.add(CheckResult.ok(subject));
        } catch (SQLException e) {
            findings.add(CheckResult.failed(subject, remedy));
        }
    }

    private void checkZone() throws SQLException {
        ZoneOffset actual = mysql.serverOffset();
        ZoneId configured = settings.serverZone().orElse(actual);
        String utc = "UTC" + actual.getId().replace("Z", "");
        findings.add(
                configured.getRules().getOffset(Instant.now()).equals(actual)
                        ? CheckResult.ok("MySQL time zone, now at " + utc)
                        : CheckResult.failed(
                                "server-time-zone is " + configured + ", and MySQL is at " + utc,
                                "Correct server-time-zone, or remove it."));
    }

    private void checkTables() throws SQLException {
        List<TableId> tables = mysql.tables();
        if (tables.isEmpty()) {
            findings.add(
                    CheckResult.failed(
                            "No table of MySQL matches 'tables'",
                            "Write it as in shop.orders or shop.\\.*, and GRANT SELECT on those"
                                    + " tables, as MySQL hides the others."));
            return;
        }
        findings.add(CheckResult.ok("MySQL has " + tables.size() + " matching tables"));
        for (TableId table : tables) {
            try {
                mysql.query("SELECT * FROM " + MySqlSession.quote(table) + " LIMIT 0");
            } catch (SQLException e) {
                findings.add(
                        CheckResult.failed(
                                "MySQL privilege SELECT on " + table,
                                "Run GRANT SELECT ON "
                                        + MySqlSession.quote(table)
                                        + " for the user."));
            }
        }
        for (List<String> key :
                mysql.query(
                        "SELECT DISTINCT CONSTRAINT_SCHEMA, TABLE_NAME FROM"
                                + " information_schema.REFERENTIAL_CONSTRAINTS WHERE DELETE_RULE IN"
                                + " ('CASCADE', 'SET NULL') OR UPDATE_RULE IN ('CASCADE', 'SET"
                                + " NULL')")) {
            TableId child = new TableId(key.get(0), null, key.get(1));
            if (mysql.selects(child)) {
                findings.add(
                        CheckResult.warning(
                                child
                                        + " has a foreign key that cascades, and the binlog does"
                                        + " not hold what a cascade changes. Change its rows before"
                                        + " their parent's, or expect verify to find them."));
            }
        }
    }
}
