// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.pipeline.testing.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Seeded random writes and ALTERs on the tables t0, t1 and so on of {@code app}, in a thread. */
final class Workload implements AutoCloseable {
    private final MySqlServer mysql;
    private final int tables;
    private final int rows;
    private final Random random = new Random(42);
    private final AtomicInteger alters = new AtomicInteger();
    private final CountDownLatch stop = new CountDownLatch(1);
    private final CompletableFuture<Void> done;

    /** Creates and fills the tables, and starts to change them. */
    Workload(MySqlServer mysql, int tables, int rows) {
        this.mysql = mysql;
        this.tables = tables;
        this.rows = rows;
        for (int table = 0; table < tables; table++) {
            mysql.execute(
                    """
                    CREATE TABLE app.t%1$s (id INT PRIMARY KEY, n BIGINT NOT NULL, s VARCHAR(20));
                    INSERT INTO app.t%1$s WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < %2$s)
                      SELECT id, 0, CONCAT('行', id) FROM ids
                    """
                            .formatted(table, rows));
        }
        done = CompletableFuture.runAsync(this::run, work -> new Thread(work).start());
    }

    int alters() {
        return alters.get();
    }

    private void run() {
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            for (int step = 1; !stop.await(10, TimeUnit.MILLISECONDS); step++) {
                String table = "app.t" + random.nextInt(tables);
                statement.execute(step % 50 == 0 ? alter(table) : write(table));
            }
        } catch (SQLException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private String alter(String table) {
        int number = alters.incrementAndGet();
        return switch (number % 3) {
            case 0 -> "ALTER TABLE %s MODIFY s VARCHAR(%s)".formatted(table, 20 + number);
            case 1 ->
                    "ALTER TABLE %s ADD c%2$s ENUM('旧', '新') NOT NULL DEFAULT '新' FIRST"
                            .formatted(table, number);
            default ->
                    "ALTER TABLE %1$s ADD c%2$s VARCHAR(9) AFTER id; UPDATE %1$s SET c%2$s = id WHERE id %% 7 = 0"
                            .formatted(table, number);
        };
    }

    private String write(String table) {
        int id = random.nextInt(2 * rows);
        return switch (random.nextInt(4)) {
            case 0 ->
                    "REPLACE INTO %s (id, n, s) VALUES (%s, %s, NULL)"
                            .formatted(table, id, random.nextLong());
            case 1 -> "DELETE FROM %s WHERE id = %s".formatted(table, id);
            case 2 ->
                    "UPDATE IGNORE %s SET id = %s WHERE id = %s"
                            .formatted(table, random.nextInt(2 * rows), id);
            default ->
                    "UPDATE %s SET n = n DIV 2 + 1000, s = '改' WHERE id BETWEEN %2$s AND %2$s + 5"
                            .formatted(table, id);
        };
    }

    @Override
    public void close() {
        stop.countDown();
        done.join();
    }
}
