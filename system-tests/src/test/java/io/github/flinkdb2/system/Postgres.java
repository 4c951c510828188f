// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** A real PostgreSQL with logical decoding. */
final class Postgres implements AutoCloseable {
    final int port = Program.freePort();
    private final Path folder = Files.createTempDirectory("postgres-");
    private final Path bin = Program.installed("POSTGRES_HOME").resolve("bin");
    private final Program server;

    Postgres() throws IOException {
        Path data = folder.resolve("data");
        run(
                        "initdb",
                        "-D",
                        data,
                        "-U",
                        "postgres",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--no-locale",
                        "--no-sync")
                .endsWith(0);
        server =
                run(
                        "postgres",
                        "-D",
                        data,
                        "-p",
                        port,
                        "-h",
                        "127.0.0.1",
                        "-k",
                        "",
                        "-c",
                        "wal_level=logical",
                        "-c",
                        "fsync=off");
        server.until(
                () -> assertThat(rows("SHOW data_directory")).containsExactly(data.toString()));
    }

    private Program run(String program, Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            Files.setAttribute(folder, "unix:uid", 65_534);
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.add(bin.resolve(program));
        command.addAll(List.of(arguments));
        return new Program(folder, Map.of(), command.toArray());
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", "");
    }

    void execute(String script) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
    }

    List<String> rows(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = connect();
                ResultSet result = connection.createStatement().executeQuery(query)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    boolean isTimestamp =
                            result.getMetaData().getColumnType(i) == java.sql.Types.TIMESTAMP;
                    row.add(
                            isTimestamp
                                    ? result.getObject(i, LocalDateTime.class)
                                    : result.getObject(i));
                }
                rows.add(Archive.text(row));
            }
        }
        return rows;
    }

    @Override
    public void close() {
        server.close();
        FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
}
