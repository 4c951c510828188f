// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.mysqld.MySqlProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The MySQL server that db2-sync and its peer read. */
final class SourceDatabase implements AutoCloseable {
    static final String USER = "sync";
    static final String PASSWORD = "benchmark";

    /** A place in the binlog. */
    record Position(String file, long offset) {}

    private static final int TRANSACTION_ROWS = 1_000;

    private final MySqlProcess server;
    private final Connection connection;

    SourceDatabase(Path mysqld) throws Exception {
        server =
                new MySqlProcess(
                        mysqld,
                        MySqlProcess.fastWithBinlog(
                                "--default-time-zone=+00:00",
                                "--innodb-buffer-pool-size=1G",
                                "--innodb-file-per-table=OFF"));
        String url =
                "jdbc:mysql://"
                        + ServerProcess.LOOPBACK
                        + ":"
                        + port()
                        + "/?sslMode=DISABLED&allowPublicKeyRetrieval=true&rewriteBatchedStatements=true";
        connection =
                await().atMost(Duration.ofMinutes(2))
                        .ignoreExceptions()
                        .until(
                                () -> DriverManager.getConnection(url, "root", ""),
                                Objects::nonNull);
        execute("CREATE USER " + USER + " IDENTIFIED BY '" + PASSWORD + "'");
        execute("GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + USER);
    }

    int port() {
        return server.port();
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    void createOrders() throws SQLException {
        execute("CREATE DATABASE " + Orders.SCHEMA);
        String columns =
                Orders.join(
                        field ->
                                field.name()
                                        + " "
                                        + field.db2Type().replace("TIMESTAMP", "DATETIME(6)"));
        execute(
                "CREATE TABLE "
                        + Orders.qualifiedName(0)
                        + " ("
                        + columns
                        + ", PRIMARY KEY ("
                        + Orders.KEY
                        + "))");
    }

    /** Inserts each row, or updates it if it exists. */
    void writeOrders(int rows, int revision) throws SQLException {
        String sql =
                "INSERT INTO "
                        + Orders.qualifiedName(0)
                        + " VALUES ("
                        + Orders.join(field -> "?")
                        + ") ON DUPLICATE KEY UPDATE "
                        + Orders.join(field -> field.name() + " = VALUES(" + field.name() + ")");
        try (PreparedStatement upsert = connection.prepareStatement(sql)) {
            for (int key = 0; key < rows; key++) {
                @Nullable Object[] values = Orders.values(key, revision);
                for (int i = 0; i < values.length; i++) {
                    upsert.setObject(
                            i + 1,
                            values[i] instanceof Timestamp time
                                    ? time.toLocalDateTime()
                                    : values[i]);
                }
                upsert.addBatch();
                if ((key + 1) % TRANSACTION_ROWS == 0 || key == rows - 1) {
                    upsert.executeBatch();
                }
            }
        }
    }

    Position position() throws SQLException {
        boolean renamed =
                connection.getMetaData().getDatabaseMajorVersion() > 8
                        || connection.getMetaData().getDatabaseMinorVersion() > 1;
        try (Statement statement = connection.createStatement();
                ResultSet status =
                        statement.executeQuery(
                                renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")) {
            status.next();
            return new Position(status.getString(1), status.getLong(2));
        }
    }

    @Override
    public void close() throws SQLException {
        try (server) {
            connection.close();
        }
    }
}
