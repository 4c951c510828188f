// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.MySqlServer;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.pipeline.testing.Shop;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Flink CDC alone needs a JVM in UTC and UTF-8, which the run after packaging has. */
@Tag("after-package")
class HandWrittenJobITCase {

    @Test
    void endsInTheShopsRowsAndKeepsAnExplicitNull() throws Exception {
        MySqlServer mysql = MySqlServer.shared();
        mysql.execute(Shop.read("1-before.sql"));
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(
                        2,
                        Configuration.fromMap(
                                Map.of(
                                        "rest.bind-address",
                                        "127.0.0.1",
                                        "jobmanager.bind-host",
                                        "127.0.0.1",
                                        "taskmanager.bind-host",
                                        "127.0.0.1")));
        try (EmbeddedDb2 db2 = EmbeddedDb2.inMemory()) {
            HandWrittenJob.addTo(env, mysql.host(), mysql.port(), MySqlServer.PASSWORD, db2.url());
            JobClient job = env.executeAsync();
            CompletableFuture<?> end = job.getJobExecutionResult();
            var patiently =
                    await().atMost(Running.PATIENCE)
                            .ignoreExceptions()
                            .failFast(() -> end.isDone() && end.get() != null);
            try {
                // Flink CDC cannot follow an ALTER that comes before its binlog reader has started.
                patiently.until(
                        () ->
                                db2.query("SELECT * FROM SHOP.TAGS").size() == 2
                                        && db2.query("SELECT * FROM SHOP.CUSTOMERS").size() == 3);
                mysql.execute(
                        "INSERT INTO shop.customers (id, name, level) VALUES (9, 'no level',"
                                + " NULL)");
                patiently.untilAsserted(
                        () ->
                                assertThat(
                                                Db2Rows.of(
                                                        db2,
                                                        "SELECT LEVEL FROM SHOP.CUSTOMERS WHERE ID"
                                                                + " = 9"))
                                        .containsExactly("null"));

                mysql.execute(
                        "DELETE FROM shop.customers WHERE id = 9;" + Shop.read("2-after.sql"));
                patiently.untilAsserted(() -> Shop.assertEndState(db2));
            } finally {
                if (!end.isDone()) {
                    job.cancel();
                }
                end.exceptionally(cancelled -> null).join();
            }
        }
    }
}
