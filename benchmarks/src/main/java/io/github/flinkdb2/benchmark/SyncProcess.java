// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkState;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** db2-sync or its peer, in a JVM of its own with 1 GB of heap. The clock starts with the JVM. */
final class SyncProcess implements AutoCloseable {
    static final String URL_VARIABLE = "DB2_URL";
    static final String USER_VARIABLE = "DB2_USER";

    private static final Duration LIMIT = Duration.ofMinutes(30);

    private final long start = System.nanoTime();
    private final Path log;
    private final Process process;
    private double cpuSeconds;

    private SyncProcess(ProcessBuilder command, DatabaseLogin login, Path log) throws IOException {
        this.log = log;
        command.environment()
                .putAll(
                        Map.of(
                                URL_VARIABLE,
                                login.url(),
                                USER_VARIABLE,
                                login.username(),
                                BenchmarkOptions.PASSWORD_VARIABLE,
                                login.password()));
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    private static List<String> jvmOptions(BenchmarkOptions settings, String name) {
        List<String> options =
                new ArrayList<>(
                        List.of(
                                "-Xms1g",
                                "-Xmx1g",
                                "-XX:+UseParallelGC",
                                "-XX:+ExitOnOutOfMemoryError",
                                "-Dh2.objectCache=false"));
        if (settings.profile) {
            options.add(
                    "-XX:StartFlightRecording=settings=profile,filename="
                            + settings.output.resolve(name + ".jfr"));
        }
        return options;
    }

    /** {@code source} and {@code pipeline} are more entries for those sections of its file. */
    static SyncProcess db2Sync(
            BenchmarkOptions settings,
            SourceDatabase mysql,
            DatabaseLogin login,
            Map<String, String> source,
            Map<String, String> pipeline)
            throws IOException {
        Map<String, String> from = new LinkedHashMap<>(source);
        from.putAll(
                Map.of(
                        "type",
                        "mysql",
                        "hostname",
                        ServerProcess.LOOPBACK,
                        "port",
                        String.valueOf(mysql.port()),
                        "username",
                        SourceDatabase.USER,
                        "password",
                        SourceDatabase.PASSWORD));
        Map<String, String> sink = new LinkedHashMap<>(settings.sinkOptions);
        sink.putAll(
                Map.of(
                        "type",
                        "db2",
                        "url",
                        "${env:" + URL_VARIABLE + "}",
                        "username",
                        "${env:" + USER_VARIABLE + "}",
                        "password",
                        "${env:" + BenchmarkOptions.PASSWORD_VARIABLE + "}"));
        // JSON is also YAML.
        Path file = settings.output.resolve("pipeline.yaml");
        new ObjectMapper()
                .writeValue(
                        file.toFile(), Map.of("source", from, "sink", sink, "pipeline", pipeline));
        ProcessBuilder command = new ProcessBuilder(settings.db2Sync.toString(), file.toString());
        command.environment()
                .putAll(
                        Map.of(
                                "DB2_SYNC_BUILD",
                                "never",
                                "JAVA_OPTS",
                                String.join(" ", jvmOptions(settings, "db2-sync"))));
        return new SyncProcess(command, login, settings.output.resolve("db2-sync.log"));
    }

    static SyncProcess peer(BenchmarkOptions settings, DatabaseLogin login, List<String> arguments)
            throws IOException {
        return new SyncProcess(
                ServerProcess.java(
                        jvmOptions(settings, "peer"), CdcJdbcJob.class.getName(), arguments),
                login,
                settings.output.resolve("peer.log"));
    }

    /** Returns the seconds from the start until the query that found the condition true began. */
    double secondsUntil(Callable<Boolean> condition) {
        AtomicLong asked = new AtomicLong();
        await().atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .until(
                        () -> {
                            checkState(
                                    process.isAlive(), "The job has ended too soon. See %s.", log);
                            asked.set(System.nanoTime());
                            cpuSeconds = Stopwatch.cpuSeconds(process.toHandle());
                            return condition.call();
                        });
        return (asked.get() - start) / 1e9;
    }

    /** The CPU time that the process had used by the end of {@link #secondsUntil}. */
    double cpuSeconds() {
        return cpuSeconds;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join().destroyForcibly();
    }
}
