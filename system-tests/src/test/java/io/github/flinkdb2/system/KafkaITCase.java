// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.examples.KafkaTopics;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive's db2-sync, and the DataStream example, on a real broker. */
class KafkaITCase {
    private static final String OFTEN = "-Dexecution.checkpointing.interval=500ms";
    private static final String TO_THE_END = "  scan.bounded.mode: latest-offset\n";

    private static Archive archive;
    @AutoClose private static KafkaBroker kafka;

    @TempDir Path folder;

    @BeforeAll
    static void start(@TempDir Path shared) throws IOException {
        kafka = new KafkaBroker(shared);
        archive = new Archive(shared);
    }

    private Path pipeline(String name, String source, String sink) throws IOException {
        String servers =
                source.contains("bootstrap")
                        ? ""
                        : "  properties.bootstrap.servers: " + kafka.servers + "\n";
        return Files.writeString(
                folder.resolve(name + ".yaml"),
                """
                pipeline:
                  name: %1$s
                source:
                  type: kafka
                %2$s
                sink:
                  type: db2
                  url: jdbc:db2-embedded:%1$s
                  sink.delivery-guarantee: exactly-once
                  sink.transactional-id-prefix: %1$s
                %3$s
                """
                        .formatted(name, servers + source, sink));
    }

    private List<String> rows(String database, String query) {
        return Archive.rows(folder.resolve(database), query);
    }

    private static void awaitCaughtUp(Program job, String group, String prefix) {
        job.until(() -> assertThat(kafka.behind(group, prefix)).isZero());
    }

    @Test
    void postgresEndsEqualInEachFormatThroughAKillAndARescale() throws Exception {
        try (Postgres postgres = new Postgres();
                Registry registry = new Registry()) {
            postgres.execute(
                    bothSchemas(
                                    """
                                    CREATE SCHEMA %1$s;
                                    CREATE TABLE %1$s.orders (id INT PRIMARY KEY, price NUMERIC(9, 2), exact NUMERIC, at TIMESTAMP, day DATE, paid BOOLEAN, rate FLOAT8, hash BYTEA, body TEXT, note VARCHAR(40));
                                    INSERT INTO %1$s.orders SELECT i, i / 7.0, i / 8.0, '2024-03-10 02:30:00.123456', '1999-12-31', i %% 2 = 0, i / 3.0, '\\x00ff', NULL, '%1$s é 😀' FROM generate_series(1, 200) i;
                                    UPDATE %1$s.orders SET body = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 3000) n) WHERE id <= 5;
                                    """)
                            + "ALTER TABLE west.orders REPLICA IDENTITY FULL");
            Path json =
                    pipeline(
                            "json",
                            "  topic-pattern: json\\..*",
                            "  table-name: ${schema_name}.${table_name}");
            try (Debezium debezium = new Debezium(postgres, kafka, registry)) {
                change(postgres, debezium, 1);
                try (Program job =
                        archive.run(
                                folder,
                                OFTEN,
                                "-Dparallelism.default=3",
                                "--state-dir=state",
                                json)) {
                    awaitCaughtUp(job, "json", "json.");
                    change(postgres, debezium, 2);
                }
                postgres.execute(
                        bothSchemas(
                                "ALTER TABLE %1$s.orders ADD COLUMN added INT; UPDATE %1$s.orders"
                                        + " SET added = id WHERE id < 50;"));
                try (Program job =
                        archive.run(
                                folder,
                                OFTEN,
                                "-Dparallelism.default=2",
                                "--state-dir=state",
                                json)) {
                    change(postgres, debezium, 3);
                    awaitCaughtUp(job, "json", "json.");
                    assertThat(job.stop().endsWith(0)).contains("Resuming from");
                }
            }
            archive.run(
                            folder,
                            OFTEN,
                            "-Dparallelism.default=4",
                            pipeline(
                                    "avro",
                                    "  topic-pattern: avro\\..*\n"
                                            + TO_THE_END
                                            + registry.settings(),
                                    "  table-name: ${schema_name}.${table_name}\n"
                                            + "  sink.commit-protocol: staged"))
                    .endsWith(0);
            archive.run(
                            folder,
                            pipeline(
                                    "flat",
                                    "  topic: flat.east.orders; flat.west.orders\n"
                                            + "  format: debezium-json-flattened\n"
                                            + TO_THE_END,
                                    ""))
                    .endsWith(0);

            for (String database : List.of("json", "avro", "flat")) {
                for (String query :
                        List.of(
                                "SELECT * FROM east.orders ORDER BY id",
                                "SELECT * FROM west.orders ORDER BY id")) {
                    assertThat(rows(database, query))
                            .as("%s: %s", database, query)
                            .hasSizeGreaterThan(150)
                            .isEqualTo(postgres.rows(query));
                }
            }
        }
    }

    private static String bothSchemas(String script) {
        return script.formatted("east") + script.formatted("west");
    }

    /** Only with its full old row does Debezium keep a large value across a change of key. */
    private static void change(Postgres postgres, Debezium debezium, int round)
            throws SQLException {
        postgres.execute(
                bothSchemas(
                                """
                                UPDATE %1$s.orders SET price = price + 1 WHERE id %% 3 = ROUND %% 3;
                                UPDATE %1$s.orders SET id = id + 1000 WHERE id BETWEEN ROUND * 10 AND ROUND * 10 + 5;
                                DELETE FROM %1$s.orders WHERE id BETWEEN 100 + ROUND * 10 AND 105 + ROUND * 10;
                                INSERT INTO %1$s.orders (id, note) VALUES (-ROUND, 'new');
                                """
                                        .replace("ROUND", Integer.toString(round)))
                        + "UPDATE west.orders SET id = id + 2000 WHERE id = "
                        + round
                        + "; UPDATE west.orders SET note = 'round "
                        + round
                        + "' WHERE id = 200");
        debezium.await("round " + round);
    }

    @Test
    void theExampleFileFindsNewTopicsAndPartitionsAndServesWhatTheAlertsRead() throws Exception {
        Path file = archive.home.resolve("examples/kafka.yaml");
        Files.writeString(
                file,
                Files.readString(file)
                        .replace(
                                "type: kafka",
                                "type: kafka\n  scan.topic-partition-discovery.interval: 1 s"));
        int port = Program.freePort();
        try (Program job =
                archive.run(
                        folder,
                        Map.of("KAFKA_SERVERS", kafka.servers),
                        OFTEN,
                        "--metrics",
                        port,
                        file)) {
            kafka.create("shop.late", 1);
            kafka.send("shop.late", 0, "c", 1, "a");
            awaitCaughtUp(job, "shop-to-db2", "shop.");
            kafka.admin
                    .createPartitions(Map.of("shop.late", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            kafka.send("shop.late", 1, "c", 2, "b");
            awaitCaughtUp(job, "shop-to-db2", "shop.");

            List<String> alerted =
                    Pattern.compile("flink_\\w+")
                            .matcher(Files.readString(archive.home.resolve("deploy/alerts.yaml")))
                            .results()
                            .map(name -> name.group() + "{")
                            .toList();
            try (InputStream page =
                    URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
                assertThat(new String(page.readAllBytes(), StandardCharsets.UTF_8))
                        .contains("job_name=\"shop-to-db2\"")
                        .contains(alerted);
            }
            job.until(
                    () ->
                            assertThat(job.output())
                                    .containsPattern(
                                            "(?m)^\\d{4}-\\S+Z running: .* lag 0 s, 0 records"
                                                    + " behind"));
            job.stop().endsWith(0);
        }
        assertThat(
                        Archive.rows(
                                archive.home.resolve("target/kafka/db"),
                                "SELECT * FROM SHOP.LATE ORDER BY ID"))
                .containsExactly("1|a", "2|b");
    }

    @Test
    void aDeadLetterIsShownByStatusAndReplayedUnderItsNewerChange() throws Exception {
        kafka.create("bad.t", 1);
        kafka.send("bad.t", 0, "c", 1, "too long");
        kafka.send("bad.t", 0, "c", 2, "too long");
        kafka.send("bad.t", 0, "u", 2, "new");
        execute("letters", "CREATE TABLE SHOP.T (ID INT NOT NULL PRIMARY KEY, NAME VARCHAR(3))");
        Path file =
                pipeline(
                        "letters", "  topic: bad.t\n" + TO_THE_END, "  sink.bad-rows: dead-letter");
        archive.run(folder, file).endsWith(0);
        kafka.send("bad.t", 0, "c", 3, "c");

        assertThat(rows("letters", "SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS"))
                .containsExactly("bad.t-0@0", "bad.t-0@1");
        assertThat(archive.run(folder, "status", file).endsWith(3))
                .containsPattern("bad.t +0 +3 +1 +\\d+ s +It has 2 dead letters");
        execute("letters", "ALTER TABLE SHOP.T ALTER COLUMN NAME SET DATA TYPE VARCHAR(20)");
        assertThat(archive.run(folder, "replay", file).endsWith(0)).contains("2 replayed, 0 left");
        assertThat(rows("letters", "SELECT * FROM SHOP.T ORDER BY ID"))
                .containsExactly("1|too long", "2|new");
    }

    private void execute(String database, String sql) {
        try (EmbeddedDb2 db2 = EmbeddedDb2.at(folder.resolve(database))) {
            db2.execute(sql);
        }
    }

    @Test
    void positionsAreKeptAndDeletedRecordsAreNotPassedOverInSilence() throws Exception {
        kafka.create("some.t", 1);
        for (int id = 0; id < 6; id++) {
            kafka.send("some.t", 0, "c", id, "n");
        }
        String part =
                "  topic: some.t\n"
                        + "  scan.startup.mode: specific-offsets\n"
                        + "  scan.startup.specific-offsets: partition:0,offset:1\n"
                        + "  scan.bounded.mode: specific-offsets\n"
                        + "  scan.bounded.specific-offsets: partition:0,offset:3";
        archive.run(folder, pipeline("part", part, "")).endsWith(0);
        assertThat(rows("part", "SELECT ID FROM SHOP.T ORDER BY ID")).containsExactly("1", "2");

        kafka.admin
                .deleteRecords(
                        Map.of(new TopicPartition("some.t", 0), RecordsToDelete.beforeOffset(5)))
                .all()
                .get();
        String rest =
                "  topic: some.t\n  scan.startup.mode: group-offsets\n  properties.group.id: part\n"
                        + TO_THE_END;
        assertThat(
                        archive.run(
                                        folder,
                                        "-Drestart-strategy.type=none",
                                        pipeline("part", rest, ""))
                                .endsWith(1))
                .contains("Kafka no longer has records", "auto.offset.reset");
        archive.run(folder, pipeline("part", rest + "  properties.auto.offset.reset: earliest", ""))
                .endsWith(0);
        assertThat(rows("part", "SELECT ID FROM SHOP.T ORDER BY ID"))
                .containsExactly("1", "2", "5");
    }

    @Test
    void aLoginComesFromAFileAndIsNeverShown() throws Exception {
        kafka.send("safe.t", null, "c", 1, "a");
        Path file =
                pipeline(
                        "safe",
                        TO_THE_END
                                + """
                                  topic: safe.t
                                  properties:
                                    bootstrap.servers: %s
                                    security.protocol: SASL_PLAINTEXT
                                    sasl.mechanism: PLAIN
                                    sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="sync" password="${file:secret}";
                                """
                                        .formatted(kafka.serversWithLogin),
                        "");

        Files.writeString(folder.resolve("secret"), "wrong\" s3cret");
        assertThat(archive.run(folder, "check", "--verbose", file).endsWith(3))
                .contains("is not a JAAS entry")
                .doesNotContain("s3cret");
        Files.writeString(folder.resolve("secret"), KafkaBroker.PASSWORD + "\r\n");
        assertThat(archive.run(folder, "--verbose", file).endsWith(0))
                .contains("SHOP.T: 1 row")
                .doesNotContain("s3cret");
    }

    @Test
    void protobufIsRefusedByName() throws Exception {
        try (Registry registry = new Registry()) {
            kafka.send(
                    "proto.t",
                    null,
                    null,
                    registry.frame("PROTOBUF", "message M {}", new byte[] {0}));
            assertThat(
                            archive.run(
                                            folder,
                                            pipeline(
                                                    "proto",
                                                    "  topic: proto.t\n" + registry.settings(),
                                                    "  sink.bad-rows: skip"))
                                    .endsWith(1))
                    .contains("The record is in Protobuf")
                    .doesNotContain("s3cret");
        }
    }

    @Test
    void theDataStreamExampleNeedsNoKeyDeclared() throws Exception {
        kafka.send("shop.customers", null, "c", 1, "Ada");
        kafka.send("shop.customers", null, "u", 1, "Ada L.");
        Configuration loopback =
                Configuration.fromMap(
                        Map.of(
                                "rest.bind-address",
                                "127.0.0.1",
                                "jobmanager.bind-host",
                                "127.0.0.1",
                                "taskmanager.bind-host",
                                "127.0.0.1",
                                "pipeline.generic-types",
                                "false"));
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(2, loopback);
        try (EmbeddedDb2 db2 = EmbeddedDb2.inMemory()) {
            KafkaTopics.addTo(env, db2.url(), "me", kafka.servers);
            JobClient job = env.executeAsync();
            try {
                Awaitility.await()
                        .atMost(Program.PATIENCE)
                        .ignoreExceptions()
                        .untilAsserted(
                                () ->
                                        assertThat(db2.query("SELECT NAME FROM SHOP.CUSTOMERS"))
                                                .containsExactly(List.of("Ada L.")));
            } finally {
                job.cancel().join();
            }
        }
    }
}
