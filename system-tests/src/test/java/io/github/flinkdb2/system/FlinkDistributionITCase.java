// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two jars on a real Flink distribution, by the steps of the docs. */
class FlinkDistributionITCase {
    private static final String DB2 = "jdbc:db2-embedded:";

    @TempDir Path folder;
    private final List<Program> cluster = new ArrayList<>();
    private Path flink;

    @BeforeEach
    void install() throws Exception {
        flink = folder.resolve("flink");
        new Program(folder, Map.of(), "cp", "-r", Program.installed("FLINK_DISTRIBUTION"), flink)
                .endsWith(0);
        Files.createDirectory(flink.resolve("log"));
        Files.writeString(
                flink.resolve("conf/config.yaml"),
                """
                env.java.opts.all: %s --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
                env.pid.dir: %s
                io.tmp.dirs: %2$s
                rest: {address: 127.0.0.1, bind-address: 127.0.0.1, port: %s}
                jobmanager: {rpc.address: 127.0.0.1, rpc.port: %s, bind-host: 127.0.0.1, memory.process.size: 1g}
                taskmanager: {host: 127.0.0.1, bind-host: 127.0.0.1, numberOfTaskSlots: 2, memory.process.size: 1500m}
                """
                        .formatted(
                                Program.QUICK_JVM, folder, Program.freePort(), Program.freePort()));
    }

    private Program flink(String script, Object... arguments) throws IOException {
        return new Program(
                folder,
                Map.of(),
                Stream.concat(
                                Stream.of("bash", flink.resolve("bin").resolve(script)),
                                Stream.of(arguments))
                        .toArray());
    }

    private void startCluster() throws IOException {
        cluster.add(flink("jobmanager.sh", "start-foreground"));
        cluster.add(flink("taskmanager.sh", "start-foreground"));
        cluster.get(1)
                .until(
                        () ->
                                assertThat(cluster.get(0).output())
                                        .contains("Registering TaskManager"));
    }

    @AfterEach
    void stopCluster() {
        cluster.forEach(Program::close);
    }

    private static Path built(String module, String ending) {
        return Archive.CHECKOUT.resolve(
                module + "/target/" + module + "-" + Archive.VERSION + ending);
    }

    /** The embedded database takes the place of IBM's driver. */
    private static List<Path> driver() throws Exception {
        return List.of(
                built("flink-connector-db2-testkit", ".jar"), Archive.jarOf("org.h2.Driver"));
    }

    @Test
    void theSqlJarRunsTheExampleOfItsPage() throws Exception {
        for (Path jar :
                Stream.concat(
                                driver().stream(),
                                Stream.of(built("flink-sql-connector-db2", ".jar")))
                        .toList()) {
            Files.copy(jar, flink.resolve("lib").resolve(jar.getFileName()));
        }
        String example =
                Files.readString(Archive.CHECKOUT.resolve("docs/flink-sql.md"))
                        .split("```sql\n")[1]
                        .split("```")[0];
        Path script =
                Files.writeString(
                        folder.resolve("job.sql"),
                        "SET 'table.dml-sync' = 'true';\n"
                                + example.replaceFirst(
                                        "jdbc:db2://[^']*", DB2 + folder.resolve("db")));
        startCluster();

        assertThat(
                        flink("sql-client.sh", "--history", folder.resolve("history"), "-f", script)
                                .endsWith(0))
                .doesNotContain("ERROR");

        stopCluster();
        assertThat(Archive.rows(folder.resolve("db"), "SELECT * FROM SHOP.TOTALS"))
                .containsExactlyInAnyOrder("tea|4", "rice|2");
    }

    @Test
    void theSyncJarRunsAFileThatReadsKafka() throws Exception {
        try (KafkaBroker kafka = new KafkaBroker(folder)) {
            kafka.send("shop.t", null, "c", 1, "a");
            kafka.send("shop.t", null, "u", 1, "b");
            String example = Files.readString(Archive.CHECKOUT.resolve("examples/kafka.yaml"));
            Path file =
                    Files.writeString(
                            folder.resolve("job.yaml"),
                            example.replace(
                                            "${env:KAFKA_SERVERS}",
                                            kafka.servers + "\n  scan.bounded.mode: latest-offset")
                                    .replace("../target/kafka/db", "db"));
            startCluster();
            List<Object> run = new ArrayList<>(List.of("run"));
            driver().forEach(jar -> run.addAll(List.of("--classpath", jar.toUri())));
            run.addAll(List.of(built("flink-cdc-db2-pipeline", "-all.jar"), file));

            flink("flink", run.toArray()).endsWith(0);
        }
        stopCluster();
        assertThat(Archive.rows(folder.resolve("db"), "SELECT * FROM SHOP.T"))
                .containsExactly("1|b");
    }
}
