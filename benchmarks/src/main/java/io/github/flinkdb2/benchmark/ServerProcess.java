// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server in a JVM of its own. It prints its address, and ends when its input does. */
final class ServerProcess implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";

    private final Process process;
    private final String address;

    ServerProcess(List<String> jvmOptions, String mainClass, String... arguments)
            throws IOException {
        process = java(jvmOptions, mainClass, List.of(arguments)).start();
        String line = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (line == null) {
            throw new IOException(mainClass + " did not start. Its error is above.");
        }
        address = line;
    }

    /** A JVM like this one, with the same class path. */
    static ProcessBuilder java(List<String> jvmOptions, String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    String address() {
        return address;
    }

    /** Sends a line, and waits for one in reply. */
    void ask(String request) {
        try {
            BufferedWriter input = process.outputWriter(StandardCharsets.UTF_8);
            input.write(request + "\n");
            input.flush();
            process.inputReader(StandardCharsets.UTF_8).readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    double cpuSeconds() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .mapToDouble(Stopwatch::cpuSeconds)
                .sum();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
