// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import io.github.flinkdb2.support.TestDatabase;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** A Flink SQL session whose Db2 tables are in the test's database. */
final class SqlSession {
    final StreamExecutionEnvironment env;
    final StreamTableEnvironment tables;

    private final TestDatabase db;

    /** {@code settings} are pairs of a Flink option and its value. */
    SqlSession(TestDatabase db, String... settings) {
        Configuration flink =
                Configuration.fromMap(
                        Map.of(
                                "parallelism.default",
                                "2",
                                "execution.checkpointing.interval",
                                "100 ms",
                                "pipeline.generic-types",
                                "false",
                                "restart-strategy.type",
                                "none",
                                "jobmanager.bind-host",
                                "127.0.0.1",
                                "taskmanager.bind-host",
                                "127.0.0.1",
                                "rest.bind-address",
                                "127.0.0.1"));
        // Flink 2.3 would ask for an ON CONFLICT clause, which older lines cannot parse.
        flink.setString("table.exec.sink.require-on-conflict", "false");
        for (int i = 0; i < settings.length; i += 2) {
            flink.setString(settings[i], settings[i + 1]);
        }
        this.db = db;
        env = StreamExecutionEnvironment.getExecutionEnvironment(flink);
        tables = StreamTableEnvironment.create(env);
    }

    static String exactlyOnce(String prefix) {
        return "'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '"
                + prefix
                + "'";
    }

    /**
     * Declares a table that writes to APP.{@code name}. A later option wins over an earlier one.
     */
    SqlSession declare(String name, String columns, String... options) {
        tables.executeSql(
                "CREATE TABLE %s (%s) WITH ('connector' = 'db2', 'url' = '%s', 'username' = '%s', 'password' = '%s', 'table-name' = 'app.%s'%s)"
                        .formatted(
                                name,
                                columns,
                                db.url(),
                                db.username(),
                                db.password(),
                                name,
                                Stream.of(options)
                                        .map(option -> ", " + option)
                                        .collect(Collectors.joining())));
        return this;
    }

    SqlSession run(String statement) throws ExecutionException, InterruptedException {
        tables.executeSql(statement).await();
        return this;
    }

    SqlSession runTogether(String... inserts) throws ExecutionException, InterruptedException {
        return run("EXECUTE STATEMENT SET BEGIN " + String.join("; ", inserts) + "; END");
    }
}
