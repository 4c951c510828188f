// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A program in a process of its own. */
public final class ChildProcess extends Running {
    /** Options under which a short-lived JVM starts soonest. */
    private static final List<String> QUICK_JVM =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final Path log;
    private final Process process;
    private final CompletableFuture<Integer> exit;

    private ChildProcess(Path folder, Map<String, String> environment, List<String> command)
            throws IOException {
        log = Files.createTempFile(folder, "output-", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
        exit = process.onExit().thenApply(Process::exitValue);
    }

    public static ChildProcess java(
            Path folder, Map<String, String> environment, List<String> arguments)
            throws IOException {
        List<String> java =
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        return new ChildProcess(
                folder,
                environment,
                Stream.of(java, QUICK_JVM, arguments).flatMap(List::stream).toList());
    }

    /** Runs bin/db2-sync on what this build has compiled. */
    public static ChildProcess db2Sync(Path folder, Object... arguments) throws IOException {
        return db2SyncWith("", folder, arguments);
    }

    /** The same with more options for the JVM, such as a heap limit. */
    public static ChildProcess db2SyncWith(String javaOptions, Path folder, Object... arguments)
            throws IOException {
        return launcher(Shop.ROOT.resolve("bin/db2-sync"), javaOptions, folder, arguments);
    }

    public static ChildProcess launcher(
            Path script, String javaOptions, Path folder, Object... arguments) throws IOException {
        return new ChildProcess(
                folder,
                Map.of(
                        "LC_ALL",
                        "C",
                        "DB2_SYNC_BUILD",
                        "never",
                        "JAVA_OPTS",
                        String.join(" ", QUICK_JVM)
                                + " -Duser.timezone=America/New_York -Duser.language=tr"
                                + " -Djava.io.tmpdir="
                                + folder
                                + " "
                                + javaOptions),
                Stream.concat(Stream.of(script), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList());
    }

    @Override
    public String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected CompletableFuture<Integer> exit() {
        return exit;
    }

    @Override
    protected void interrupt() {
        process.destroy();
    }

    /** Does what {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly();
        exit.join();
    }

    @Override
    public void close() {
        kill();
    }
}
