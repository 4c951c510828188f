// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.TerminalFailureException;
import org.junit.jupiter.api.Assumptions;

/** A process that a test has started, with its output in a file. */
final class Program implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 180));
    static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Path log;
    private final Process process;

    Program(Path folder, Map<String, String> environment, Object... command) throws IOException {
        log = Files.createTempFile(folder, "output-", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Runs a class of the tests' own class path. */
    static Program java(Path folder, Object... arguments) throws IOException {
        Stream<Object> java =
                Stream.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC");
        return new Program(
                folder,
                Map.of("CLASSPATH", System.getProperty("java.class.path")),
                Stream.concat(java, Stream.of(arguments)).toArray());
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /**
     * The folder that a variable names. Without it the test is skipped, unless servers are
     * required.
     */
    static Path installed(String variable) {
        String folder = System.getenv(variable);
        Assumptions.assumeTrue(
                folder != null || System.getenv("SERVERS_REQUIRED") != null,
                variable + " is not set. Source .ci/install-servers.");
        return Path.of(folder);
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String endsWith(int exitCode) {
        Awaitility.await()
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThat(process.isAlive()).as(this::output).isFalse());
        assertThat(process.exitValue()).as(this::output).isEqualTo(exitCode);
        return output();
    }

    /** Repeats the assertion until it holds, for as long as the program runs. */
    void until(org.awaitility.core.ThrowingRunnable assertion) {
        try {
            Awaitility.await()
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(200))
                    .ignoreExceptions()
                    .failFast(() -> !process.isAlive())
                    .untilAsserted(assertion);
        } catch (TerminalFailureException | org.awaitility.core.ConditionTimeoutException e) {
            throw new AssertionError(e.getMessage() + "\nThe program printed:\n" + output(), e);
        }
    }

    /** Does what kill does. */
    Program stop() {
        process.destroy();
        return this;
    }

    /** Does what kill -9 does. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
