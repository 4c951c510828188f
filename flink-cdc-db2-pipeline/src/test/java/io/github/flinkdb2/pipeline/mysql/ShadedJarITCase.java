// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.mysqld.MySqlProcess;
import io.github.flinkdb2.pipeline.testing.ChildProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.FlinkCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The shaded jar under {@code flink run}. Maven runs this after it has packaged the jar. */
@Tag("after-package")
class ShadedJarITCase extends MySqlTestBase {
    private static final String JAR = System.getProperty("shaded.jar");

    @Test
    void holdsNeitherFlinkNorADriver() throws IOException {
        try (JarFile jar = new JarFile(JAR)) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("io/github/flinkdb2/Db2Sink.class")
                    .noneMatch(
                            name ->
                                    name.matches(
                                            "(com/ibm|com/mysql|org/h2|org/slf4j|org/apache/flink/(api|runtime|streaming(?!/connectors/kafka|/util)))/.*"));
        }
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void survivesTheDeathOfItsTaskManager() throws Exception {
        String port = Integer.toString(MySqlProcess.freePort());
        Path file =
                file(
                        mysql.source("app.\\.*")
                                + Db2Rows.sink("jdbc:db2-embedded:tcp://127.0.0.1:" + port + "/db")
                                + "pipeline:\n  parallelism: 2\n");
        List<String> run = new ArrayList<>(List.of("run", "--detached"));
        for (String embedded : FlinkCluster.jars("flink-connector-db2-testkit|h2")) {
            run.addAll(List.of("--classpath", Path.of(embedded).toUri().toString()));
        }
        run.addAll(List.of(JAR, file.toString()));
        List<String> h2 =
                List.of(
                        "-Dh2.bindAddress=127.0.0.1",
                        "-cp",
                        FlinkCluster.jars("h2").get(0),
                        "org.h2.tools.Server",
                        "-tcp",
                        "-tcpPort",
                        port,
                        "-ifNotExists",
                        "-baseDir",
                        folder.toString());

        try (ChildProcess server = ChildProcess.java(folder, Map.of(), h2);
                FlinkCluster cluster = new FlinkCluster(folder)) {
            ChildProcess first = cluster.startTaskManager();
            server.untilOutputHas("TCP server running");
            first.until(
                    () ->
                            assertThat(cluster.rest("/overview").path("slots-total").asInt())
                                    .isEqualTo(2));
            ChildProcess second;
            try (Workload workload = new Workload(mysql, 5, 100)) {
                String job =
                        cluster.flink(run).endsWith(0).replaceFirst("(?s).*JobID (\\w+).*", "$1");
                String checkpoints = "/jobs/" + job + "/checkpoints";
                first.until(
                        () ->
                                assertThat(
                                                cluster.rest(checkpoints)
                                                        .at("/counts/completed")
                                                        .asInt())
                                        .isGreaterThan(10));
                assertThat(
                                cluster.rest("/jobs/" + job)
                                        .get("vertices")
                                        .findValuesAsText("parallelism"))
                        .as("the source and the writers")
                        .containsExactly("1", "2");
                first.kill();
                second = cluster.startTaskManager();
                second.until(
                        () ->
                                assertThat(cluster.rest(checkpoints).at("/counts/restored").asInt())
                                        .isPositive());
                assertThat(workload.alters()).isPositive();
            }
            second.until(() -> assertVerified(file));
        }
    }
}
