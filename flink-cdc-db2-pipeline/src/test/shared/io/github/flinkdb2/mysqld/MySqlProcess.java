// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.mysqld;

import static org.apache.flink.util.Preconditions.checkState;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** A new MySQL server on a free loopback port, whose root has no password. It syncs no file. */
public final class MySqlProcess implements AutoCloseable {
    private final Path home = Files.createTempDirectory("mysql-");
    private final int port = freePort();
    private final List<String> command;
    private final Process server;

    /** Returns before the server accepts connections. It ends with this JVM at the latest. */
    public MySqlProcess(Path mysqld, List<String> options)
            throws IOException, InterruptedException {
        command =
                List.of(
                        mysqld.toString(),
                        "--no-defaults",
                        "--user=" + System.getProperty("user.name"),
                        "--datadir=" + home.resolve("data"),
                        "--innodb-flush-method=nosync");
        checkState(
                launch(List.of("--initialize-insecure")).waitFor() == 0,
                "mysqld --initialize failed. See %s.",
                home);
        List<String> all = new ArrayList<>(options);
        all.addAll(
                List.of(
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + home.resolve("socket")));
        server = launch(all);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The options of a server that has a binlog, and loses data in a crash. */
    public static List<String> fastWithBinlog(String... more) {
        return Stream.concat(
                        Stream.of(
                                "--server-id=1",
                                "--log-bin=binlog",
                                "--sync-binlog=0",
                                "--innodb-flush-log-at-trx-commit=0",
                                "--innodb-doublewrite=OFF",
                                "--mysqlx=OFF"),
                        Stream.of(more))
                .toList();
    }

    public static Optional<Path> findProgram() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "mysqld"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private Process launch(List<String> options) throws IOException {
        return new ProcessBuilder(Stream.concat(command.stream(), options.stream()).toList())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        // After a crash, the log in the folder says why.
        if (server.isAlive()) {
            server.destroyForcibly().onExit().join();
            FileUtils.deleteDirectoryQuietly(home.toFile());
        }
    }
}
