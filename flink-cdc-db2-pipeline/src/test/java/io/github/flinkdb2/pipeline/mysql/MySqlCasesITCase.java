// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.MySqlServer;
import io.github.flinkdb2.pipeline.testing.QuietPoint;
import io.github.flinkdb2.pipeline.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs every script of {@code mysql-cases} in a database of its own, all under one job. The first
 * part of a script runs before the job starts, and the second after the first copy.
 */
class MySqlCasesITCase extends MySqlTestBase {
    private static final String USER = "narrow";

    private record Case(String database, String before, String during) {}

    private static List<Case> cases() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/mysql-cases"))) {
            List<Case> cases = new ArrayList<>();
            for (Path file : files.sorted().toList()) {
                String[] parts = Files.readString(file).split("-- while the sync runs");
                String name = file.getFileName().toString().replace(".sql", "");
                cases.add(new Case("case_" + name, parts[0], parts[1]));
            }
            return cases;
        }
    }

    @AfterEach
    void dropWhatTheCasesMade() throws IOException {
        for (Case each : cases()) {
            mysql.execute("DROP DATABASE IF EXISTS " + each.database());
        }
        mysql.execute("DROP DATABASE IF EXISTS outside; DROP USER IF EXISTS " + USER);
    }

    @ParameterizedTest(name = "{0}, parallelism {1}, GTIDs {2}")
    @CsvSource({"xa, 2, false", "at-least-once, 1, true", "staged by column, 2, true"})
    void allCasesAreMirroredWithoutARestart(String delivery, int parallelism, boolean gtids)
            throws IOException {
        mysql.useGtids(gtids);
        List<Case> cases = cases();
        List<String> databases = cases.stream().map(Case::database).toList();
        assertThat(cases).isNotEmpty();
        mysql.execute(
                """
                CREATE USER %1$s IDENTIFIED BY '%2$s';
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s;
                GRANT SELECT ON app.* TO %1$s
                """
                        .formatted(USER, MySqlServer.PASSWORD));
        for (Case each : cases) {
            mysql.execute(
                    "CREATE DATABASE %1$s; GRANT SELECT ON %1$s.* TO %2$s; USE %1$s; %3$s"
                            .formatted(each.database(), USER, each.before()));
        }
        Path file =
                file(
                        mysql.source("app.\\.*, case_\\.*.\\.*")
                                        .replace(
                                                "username: " + MySqlServer.USER,
                                                "username: " + USER)
                                + switch (delivery) {
                                    case "xa" -> Db2Rows.sink(db2.url());
                                    case "at-least-once" ->
                                            "sink:\n  type: db2\n  url: " + db2.url() + "\n";
                                    default ->
                                            Db2Rows.sink(db2.url())
                                                    + Db2Rows.STAGED
                                                    + "  sink.table-organization: column\n";
                                }
                                + "pipeline:\n  schema.change.behavior: evolve\n  parallelism: "
                                + parallelism
                                + "\n");
        QuietPoint quiet = new QuietPoint(mysql, db2.url(), file);

        // With no restarts allowed, any failure ends the job.
        try (Running job = pastSnapshot("-Drestart-strategy.type=none", file)) {
            quiet.await(job, databases);
            for (Case each : cases) {
                mysql.execute("USE " + each.database() + ";" + each.during());
            }
            quiet.await(job, databases);
            assertThat(job.stop()).doesNotContain("Restarting");
        }
    }
}
