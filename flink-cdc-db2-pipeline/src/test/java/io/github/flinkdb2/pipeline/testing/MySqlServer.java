// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.mysqld.MySqlProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.mysql.MySQLContainer;

/**
 * One MySQL 8 for all tests of a JVM, at +08:00: {@code mysqld} from the PATH, else a container.
 * With neither, tests are skipped, or fail if MYSQL_REQUIRED is set.
 */
public final class MySqlServer {
    /** A user with only the privileges that the docs ask for. */
    public static final String USER = "sync";

    public static final String PASSWORD = "007-s3cret";

    private static final List<String> OPTIONS =
            MySqlProcess.fastWithBinlog("--default-time-zone=+08:00");
    private static @Nullable MySqlServer shared;

    private final String host;
    private final int port;
    private final String rootPassword;

    private MySqlServer(String host, int port, String rootPassword) {
        this.host = host;
        this.port = port;
        this.rootPassword = rootPassword;
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> !query("SELECT 1").isEmpty());
        execute(
                "CREATE USER "
                        + USER
                        + " IDENTIFIED BY '"
                        + PASSWORD
                        + "';"
                        + "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
                        + USER);
    }

    public static synchronized MySqlServer shared() throws Exception {
        if (shared == null) {
            Optional<Path> mysqld = MySqlProcess.findProgram();
            shared =
                    mysqld.isPresent()
                            ? new MySqlServer(
                                    "127.0.0.1", new MySqlProcess(mysqld.get(), OPTIONS).port(), "")
                            : startContainer();
        }
        return shared;
    }

    private static MySqlServer startContainer() {
        String reason =
                "Needs MySQL 8: put mysqld on the PATH, as .ci/install-mysql does, or start"
                        + " Docker.";
        assertThat(System.getenv("MYSQL_REQUIRED")).as(reason).isNull();
        Assumptions.assumeTrue(DockerClientFactory.instance().isDockerAvailable(), reason);
        MySQLContainer container =
                new MySQLContainer("mysql:8.0")
                        .withUsername("root")
                        .withCommand(OPTIONS.toArray(String[]::new));
        container.start();
        return new MySqlServer(
                container.getHost(), container.getFirstMappedPort(), container.getPassword());
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    /** As root. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://"
                        + host
                        + ":"
                        + port
                        + "/?allowMultiQueries=true&sslMode=DISABLED&allowPublicKeyRetrieval=true",
                "root",
                rootPassword);
    }

    /** Runs statements that are separated by semicolons, in one session. */
    public void execute(String script) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script.strip());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Switches GTIDs on or off, which MySQL does only step by step, and empties the binlog. */
    public void useGtids(boolean on) {
        if (query("SELECT @@gtid_mode").contains(on ? "ON" : "OFF")) {
            return;
        }
        execute("SET GLOBAL enforce_gtid_consistency = ON");
        for (String mode :
                on
                        ? List.of("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON")
                        : List.of("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF")) {
            execute("SET GLOBAL gtid_mode = " + mode);
        }
        execute("RESET MASTER");
    }

    /** The first column of each row. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                ResultSet result = connection.createStatement().executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A pipeline file's source section, to which more lines can be added. */
    public String source(String tables) {
        return """
        source:
          type: mysql
          hostname: %s
          port: %s
          username: %s
          password: %s
          tables: %s
        """
                .formatted(host, port, USER, PASSWORD, tables);
    }
}
