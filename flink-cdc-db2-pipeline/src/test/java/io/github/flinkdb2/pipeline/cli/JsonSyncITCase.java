// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static io.github.flinkdb2.pipeline.cli.InProcess.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.pipeline.testing.Shop;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import io.github.flinkdb2.testkit.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that read Debezium JSON from files. */
class JsonSyncITCase {
    @TempDir Path folder;
    @AutoClose final EmbeddedDb2 db2 = EmbeddedDb2.inMemory();

    private Path pipeline(String path, String rest) throws IOException {
        return Files.writeString(
                folder.resolve("job.yaml"),
                "source:\n  type: debezium-json\n  path: "
                        + path
                        + "\n"
                        + Db2Rows.sink(db2.url())
                        + rest);
    }

    private static String insert(String table, int id, String value) {
        return """
        {"op":"c","source":{"db":"app","table":"%s"},"after":{"id":%s,"v":"%s"}}
        """
                .formatted(table, id, value);
    }

    private void writeInserts(int count) throws IOException {
        Files.writeString(
                folder.resolve("events"),
                IntStream.range(0, count)
                        .mapToObj(id -> insert("log", id, "x"))
                        .collect(Collectors.joining()));
    }

    @Test
    void readsAFolderInOrderHoweverItsFilesWereSaved() throws IOException {
        List<String> events = Shop.read("with-schema.jsonl").lines().toList();
        Path parts = Files.createDirectory(folder.resolve("parts"));
        for (int i = 0; i < events.size(); i += 2) {
            String end = List.of("\n", "\r\n", "\r").get(i % 3);
            Files.writeString(
                    parts.resolve("part-" + i + ".jsonl"),
                    "\uFEFF" + String.join(end, events.get(i), "", "null", " ", events.get(i + 1)));
        }
        Files.writeString(parts.resolve(".part-0.jsonl.swp"), "an editor's file");

        job(pipeline("parts", Shop.KEYS + "pipeline:\n  parallelism: 4\n")).endsWith(0);

        Shop.assertEndState(db2);
    }

    @Test
    void saysThatItListsOnlyTheTablesThatItRemembers() throws IOException {
        Files.writeString(folder.resolve("events"), insert("a", 1, "x") + insert("b", 2, "y"));

        assertThat(job(pipeline("events", "  sink.max-cached-tables: 1\n")).endsWith(0))
                .contains("APP.A: 1 row", "More tables were written");
        assertThat(Db2Rows.of(db2, "SELECT V FROM APP.B")).containsExactly("y");
    }

    @Test
    void routesInEitherNotation() throws IOException {
        Files.writeString(
                folder.resolve("events"),
                insert("orders_1", 1, "a")
                        + insert("orders_22", 2, "b")
                        + insert("x", 3, "c")
                        + insert("old_y", 4, "d")
                        + insert("z", 5, "e"));
        String routes =
                """
                route:
                  - source-table: app.orders_[0-9]{1,2}, app.x
                    sink-table: ODS.ORDERS
                  - source-table: app.old_(\\.*)
                    sink-table: ODS.$1
                  - source-table: app.\\.*
                    sink-table: REST.<>
                    replace-symbol: <>
                """;

        assertThat(job(pipeline("events", routes)).endsWith(0))
                .contains("ODS.ORDERS: 3 rows", "ODS.Y: 1 row", "REST.Z: 1 row");
    }

    @Test
    void nanAndInfinityAreStoredAndPrinted() throws IOException {
        String schema =
                """
                {"type":"struct","fields":[{"type":"struct","field":"after","fields":[\
                {"type":"int32","field":"id"},{"type":"string","field":"v","parameters":\
                {"__debezium.source.column.type":"NUMERIC"}}]},{"type":"string","field":"op"}]}\
                """;
        Files.write(
                folder.resolve("events"),
                Stream.of(
                                insert("t", 1, "NAN"),
                                insert("t", 2, "NEGATIVE_INFINITY"),
                                insert("t", 3, "1.25"))
                        .map(
                                event ->
                                        "{\"schema\":"
                                                + schema
                                                + ",\"payload\":"
                                                + event.strip()
                                                + "}")
                        .toList());

        assertThat(job(pipeline("events", "")).endsWith(0))
                .contains("APP.T: 3 rows", "NaN", "-Infinity", "1.25");
    }

    @Test
    void specialValuesOfPostgresAreStoredAndPrinted() throws IOException {
        Files.writeString(
                folder.resolve("events"),
                """
                {"op":"c","source":{"db":"pg","schema":"app","table":"t"},"after":\
                {"id":{"scale":0,"value":"Cg=="},"due":-2147472692,"ends":86400000000}}
                """);
        String types = "events\n  column-types.app.t.due: DATE\n  column-types.app.t.ends: TIME";

        assertThat(job(pipeline(types, "")).endsWith(1)).contains("Set clamp-times to infinite");
        assertThat(job(pipeline(types + "\n  clamp-times: infinite", "")).endsWith(0))
                .containsPattern("10 +9999-12-31 +24:00:00");
    }

    @Test
    void aBadEventStopsTheJobAtOnceWithItsLine() throws IOException {
        Files.writeString(
                folder.resolve("events"),
                insert("t", 1, "a") + "\r\n{\"op\":\"c\",\"after\":{\n" + insert("t", 2, "b"));
        Path file = pipeline("events", "");

        String output = job(file).endsWith(1);

        assertThat(output).contains("events:3").doesNotContain("Restarting", "\tat ", "Exception");
        assertThat(output.lines()).hasSizeLessThan(4);
    }

    @Test
    void verboseShowsTheStackTraceButNoPassword() throws IOException {
        Files.writeString(folder.resolve("events"), "not JSON");

        assertThat(
                        job(
                                        "--verbose",
                                        pipeline("events", "  username: me\n  password: hunter2\n"))
                                .endsWith(1))
                .contains("events:1", "\tat ", " INFO ")
                .doesNotContain("hunter2");
    }

    @Test
    void aLineAboveTheLimitIsRefused() throws IOException {
        Files.writeString(
                folder.resolve("events"), insert("t", 1, "a") + insert("t", 2, "b".repeat(2000)));

        assertThat(job(pipeline("events\n  max-event-size: 1kb", "")).endsWith(1))
                .contains("events:2", "max-event-size")
                .doesNotContain("Restarting");
    }

    @Test
    void aRefusedLoginStopsBeforeTheJobStarts() throws IOException {
        writeInserts(1);
        Fault refusal = db2.faults().before(Call.CONNECT).times(100).fail(-4214);

        String output =
                job(pipeline("events", "  username: me\n  password: hunter2\n")).endsWith(1);

        assertThat(output).contains("-4214").doesNotContain("hunter2", "\tat ");
        assertThat(refusal.fired()).isEqualTo(1);
    }

    @Test
    void aMissingInputIsNamed() throws IOException {
        assertThat(job(pipeline("nothing.jsonl", "")).endsWith(1))
                .contains(folder.resolve("nothing.jsonl").toString());
    }

    @Test
    void aRestartIsToldAndRepeatsNoRow() throws IOException {
        writeInserts(100);
        Fault lostConnection = db2.faults().before(Call.PREPARE).cut();

        assertThat(job(pipeline("events", "")).endsWith(0))
                .contains("Restarting from the last checkpoint", "APP.LOG: 100 rows");
        assertThat(lostConnection.fired()).isOne();
        assertThat(Db2Rows.of(db2, "SELECT COUNT(*), COUNT(DISTINCT ID) FROM APP.LOG"))
                .containsExactly("100|100");
    }

    @Test
    void aFailureThatKeepsComingBackEndsTheJob() throws IOException {
        writeInserts(1);
        Fault lostConnections = db2.faults().before(Call.PREPARE).times(1000).cut();

        String output =
                job(
                                "-Drestart-strategy.exponential-delay.initial-backoff=1ms",
                                pipeline("events", ""))
                        .endsWith(1);

        assertThat(lostConnections.fired()).as("the first attempt and 12 restarts").isEqualTo(13);
        assertThat(output.lines().filter(line -> !line.contains("Restarting")))
                .anySatisfy(line -> assertThat(line).contains("Preparing the branch", "-4499"));
        assertThat(db2.query("SELECT ID FROM APP.LOG")).isEmpty();
        assertThat(db2.unfinishedBranches()).isZero();
    }

    @Test
    void aStoppedJobLeavesNothingInDoubtAndResumesWithinItsFile() throws IOException {
        int rows = 20_000;
        writeInserts(rows);
        Path file = pipeline("events", "  sink.buffer-flush.max-rows: 200\n");
        Path state = folder.resolve("state");
        db2.faults().before(Call.WRITE).times(Integer.MAX_VALUE).delay(Duration.ofMillis(50));
        String[] smallBuffers = {"-Dtaskmanager.memory.segment-size=4kb", "--state-dir=" + state};

        try (Running first = job(smallBuffers[0], smallBuffers[1], file)) {
            first.until(
                    () ->
                            assertThat(db2.query("SELECT ID FROM APP.LOG FETCH FIRST 1 ROW ONLY"))
                                    .isNotEmpty());
            assertThat(job("--state-dir", state, file).endsWith(2))
                    .contains("Another db2-sync is using");
            assertThat(first.stop()).contains("The same command resumes");
        }
        assertThat(db2.inDoubt()).isEmpty();
        assertThat(db2.query("SELECT ID FROM APP.LOG")).hasSizeBetween(1, rows - 1);
        db2.faults().clear();

        assertThat(job("-Dparallelism.default=3", "--state-dir", state, file).endsWith(0))
                .contains("Resuming from");
        assertThat(job("--state-dir", state, file).endsWith(0)).contains("has finished");
        assertThat(Db2Rows.of(db2, "SELECT COUNT(*), COUNT(DISTINCT ID) FROM APP.LOG"))
                .containsExactly(rows + "|" + rows);
    }

    @Test
    void theCommandLineExplainsItself() throws IOException {
        writeInserts(1);
        Path file = pipeline("events", "");

        assertThat(db2Sync("--help").endsWith(0)).contains("--state-dir", "verify", "Exit codes");
        assertThat(db2Sync("transactions", "--help").endsWith(0)).contains("--rollback");
        assertThat(db2Sync().endsWith(2)).contains("Name a pipeline file");
        assertThat(db2Sync("--stat-dir", "x", file).endsWith(2)).contains("--stat-dir");
        assertThat(db2Sync("none.yaml").endsWith(2)).contains("There is no file none.yaml");
        assertThat(db2Sync("-Dexecution.checkpointing.interval=soon", file).endsWith(2))
                .contains("soon");
        assertThat(db2Sync("verify", file).endsWith(2)).contains("mysql");
        assertThat(db2Sync("check", file).endsWith(0)).contains("Db2 XA");
    }
}
