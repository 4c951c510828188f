// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs SQL jobs on a Flink that sees the connector only as the packaged jar, added by the user. */
class PackagedJarITCase {
    private TableEnvironment sql;

    @BeforeEach
    void addTheJar() {
        for (String hidden :
                List.of(
                        "io.github.flinkdb2.Db2Sink",
                        "com.fasterxml.jackson.core.JsonParser",
                        "com.ibm.db2.jcc.DB2Driver")) {
            assertThatThrownBy(() -> Class.forName(hidden))
                    .isInstanceOf(ClassNotFoundException.class);
        }
        sql =
                TableEnvironment.create(
                        Configuration.fromMap(
                                Map.of(
                                        "parallelism.default", "2",
                                        "execution.checkpointing.interval", "200 ms",
                                        "restart-strategy.type", "none",
                                        "jobmanager.bind-host", "127.0.0.1",
                                        "taskmanager.bind-host", "127.0.0.1",
                                        "rest.bind-address", "127.0.0.1")));
        sql.executeSql("ADD JAR '" + Path.of(System.getProperty("sql.jar")).toUri() + "'");
    }

    private void sumInto(String url) throws Exception {
        sql.executeSql(
                """
                CREATE TABLE totals (item STRING, total INT, tags ARRAY<STRING>, PRIMARY KEY (item) NOT ENFORCED) WITH (
                  'connector' = 'db2', 'url' = '%s', 'table-name' = 'shop.totals', 'username' = 'db2inst1', 'password' = 'secret',
                  'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'totals')
                """
                        .formatted(url));
        sql.executeSql(
                        "INSERT INTO totals SELECT item, SUM(n), ARRAY[item] FROM (VALUES ('a', 1),"
                                + " ('b', 2), ('a', 3)) AS sales (item, n) GROUP BY item")
                .await();
    }

    @Test
    void runsAJobExactlyOnce(@TempDir Path folder) throws Exception {
        Path database = folder.resolve("db");
        sql.executeSql("ADD JAR '" + Path.of(System.getProperty("testkit.jar")).toUri() + "'");
        sumInto("jdbc:db2-embedded:" + database);

        List<String> rows = new ArrayList<>();
        try (Connection h2 =
                        DriverManager.getConnection("jdbc:h2:" + database + ";MODE=DB2", "sa", "");
                ResultSet result =
                        h2.createStatement()
                                .executeQuery(
                                        "SELECT ITEM, TOTAL, TAGS FROM SHOP.TOTALS ORDER BY"
                                                + " ITEM")) {
            while (result.next()) {
                rows.add(result.getString(1) + " " + result.getInt(2) + " " + result.getString(3));
            }
        }
        assertThat(rows).containsExactly("a 4 [\"a\"]", "b 2 [\"b\"]");
    }

    @Test
    void aMissingDriverSaysWhichJarGoesWhere() throws IOException {
        try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThatThrownBy(
                            () ->
                                    sumInto(
                                            "jdbc:db2://127.0.0.1:"
                                                    + unused.getLocalPort()
                                                    + "/SAMPLE"))
                    .rootCause()
                    .hasMessageContainingAll("com.ibm.db2:jcc", "lib/");
        }
    }
}
