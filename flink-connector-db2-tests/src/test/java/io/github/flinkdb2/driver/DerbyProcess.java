// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import org.apache.derby.drda.NetworkServerControl;

/** Derby's DRDA server on loopback, in a process of its own so that a test can kill it. */
final class DerbyProcess {

    static final String DATABASE = "SAMPLE";

    private final Path home;
    private volatile Process process;
    private volatile int port;

    DerbyProcess(Path home) {
        this.home = home;
    }

    int port() {
        return port;
    }

    /** Returns once the server has recovered its database and listens. */
    void start() {
        try {
            process =
                    new ProcessBuilder(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-Xmx384m",
                                    "-XX:+UseSerialGC",
                                    "-XX:TieredStopAtLevel=1",
                                    "-Duser.timezone=UTC",
                                    "-Dderby.system.home=" + home,
                                    "-Dderby.system.durability=test",
                                    "-Dderby.locks.deadlockTimeout=1",
                                    "-Dderby.locks.waitTimeout=30",
                                    // Derby rolls back a lost connection's branch only if it has a
                                    // timeout.
                                    "-Dderby.jdbc.xaTransactionTimeout=3600",
                                    "-Dderby.locks.escalationThreshold=1000000",
                                    "-Dderby.storage.indexStats.auto=false",
                                    // Compiling a trigger again inside a branch would lock the
                                    // catalog.
                                    "-Dderby.language.stalePlanCheckInterval=" + Integer.MAX_VALUE,
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    DerbyProcess.class.getName())
                            .redirectError(home.resolve("stderr.txt").toFile())
                            .start();
            String line =
                    new BufferedReader(
                                    new InputStreamReader(
                                            process.getInputStream(), StandardCharsets.UTF_8))
                            .readLine();
            if (line == null) {
                throw new IllegalStateException(
                        "Derby did not start: " + Files.readString(home.resolve("stderr.txt")));
            }
            port = Integer.parseInt(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** kill -9. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] arguments) throws Exception {
        boolean fresh = !Files.exists(Path.of(System.getProperty("derby.system.home"), DATABASE));
        try (Connection derby =
                DriverManager.getConnection(
                        "jdbc:derby:" + DATABASE + (fresh ? ";create=true" : ""))) {
            if (fresh) {
                DerbyCatalog.install(derby);
            }
        }
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
            port = free.getLocalPort();
        }
        NetworkServerControl server = new NetworkServerControl(loopback, port);
        server.start(null);
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(server::ping);
        System.out.println(port);
        // The input ends with the test's JVM, however that ends.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }
}
