// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdb2.mysqld.MySqlProcess;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A JobManager and TaskManagers in processes of their own, on loopback, from Flink's Maven jars.
 */
public final class FlinkCluster implements AutoCloseable {
    private final Path folder;
    private final int restPort = MySqlProcess.freePort();
    private final List<ChildProcess> processes = new ArrayList<>();

    public FlinkCluster(Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(
                folder.resolve("config.yaml"),
                """
                execution.target: remote
                rest: {address: 127.0.0.1, bind-address: 127.0.0.1, port: %s}
                jobmanager: {rpc.address: 127.0.0.1, rpc.port: %s, bind-host: 127.0.0.1}
                io.tmp.dirs: %3$s
                web.tmpdir: %3$s
                parallelism.default: 1
                heartbeat.interval: 1 s
                execution.checkpointing: {interval: 500 ms, dir: 'file://%3$s/checkpoints'}
                taskmanager:
                  host: 127.0.0.1
                  bind-host: 127.0.0.1
                  numberOfTaskSlots: 2
                  cpu.cores: 1
                  memory:
                    task: {heap.size: 256m, off-heap.size: 0m}
                    framework: {heap.size: 128m, off-heap.size: 128m}
                    network: {min: 32m, max: 32m}
                    managed.size: 0m
                    jvm-metaspace.size: 256m
                    jvm-overhead: {min: 192m, max: 192m}
                """
                        .formatted(restPort, MySqlProcess.freePort(), folder));
        java(
                "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                "--configDir",
                folder.toString());
    }

    private static Stream<String> classPath(String file) throws IOException {
        return Stream.of(Files.readString(Path.of("target", file)).split(File.pathSeparator));
    }

    /** The entries of the launcher's class path whose last parts match. */
    public static List<String> jars(String regex) throws IOException {
        return classPath("db2-sync.classpath")
                .filter(entry -> entry.matches(".*/(" + regex + ")(/target/.*|-[^/]*jar)"))
                .toList();
    }

    /** What a distribution's lib folder holds, and the two drivers. Nothing of this project. */
    private static String lib() throws IOException {
        List<String> lib = new ArrayList<>(classPath("provided.classpath").toList());
        lib.removeAll(jars("flink-connector-db2-testkit|h2"));
        // Both Flink and the job use these, so Maven does not count them as provided.
        lib.addAll(jars("snakeyaml-engine|commons-(codec|compress|io|lang3)|snappy-java|lz4-java"));
        return String.join(File.pathSeparator, lib);
    }

    private ChildProcess java(String... arguments) throws IOException {
        List<String> options =
                new ArrayList<>(
                        List.of(
                                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                "--add-opens=java.base/java.util=ALL-UNNAMED",
                                "-Dfile.encoding=UTF-8",
                                "-Djava.io.tmpdir=" + folder,
                                "-Dlog4j2.level=WARN",
                                "-cp",
                                lib()));
        options.addAll(List.of(arguments));
        ChildProcess process =
                ChildProcess.java(folder, Map.of("FLINK_CONF_DIR", folder.toString()), options);
        processes.add(process);
        return process;
    }

    public ChildProcess startTaskManager() throws IOException {
        return java(
                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                "--configDir",
                folder.toString());
    }

    /** Runs the {@code flink} command. */
    public ChildProcess flink(List<String> arguments) throws IOException {
        return java(
                Stream.concat(
                                Stream.of("org.apache.flink.client.cli.CliFrontend"),
                                arguments.stream())
                        .toArray(String[]::new));
    }

    public JsonNode rest(String path) throws IOException, InterruptedException {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path)).build();
        return new ObjectMapper()
                .readTree(
                        HttpClient.newHttpClient()
                                .send(request, HttpResponse.BodyHandlers.ofString())
                                .body());
    }

    @Override
    public void close() {
        processes.forEach(ChildProcess::kill);
    }
}
