// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One topic, as each tool saves it, gives the same table. */
class SavedTopicsITCase extends EventFileTestBase {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String AWKWARD = "b:{ null, é";

    private record Saved(int id, String value) {
        String key() {
            return "{\"id\":" + id + "}";
        }
    }

    private static final List<Saved> TOPIC =
            List.of(
                    new Saved(1, event("c", null, "'id':1,'name':'a','n':1")),
                    new Saved(
                            1,
                            event(
                                    "u",
                                    null,
                                    "'id':1,'name':'"
                                            + AWKWARD
                                            + "','n':0.12345678901234567890123")),
                    new Saved(2, event("c", null, "'id':2,'name':'c','n':1")),
                    new Saved(2, event("d", "'id':2", null)),
                    new Saved(2, null));

    private static String each(String between, Function<Saved, String> text) {
        return TOPIC.stream().map(text).collect(Collectors.joining(between));
    }

    private static String quoted(String text) {
        return JSON.getNodeFactory().textNode(text) == null
                ? "null"
                : JSON.getNodeFactory().textNode(text).toString();
    }

    private static String base64(String text) {
        return text == null
                ? null
                : Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String pretty(String json) {
        return String.valueOf(json).replace("{\"", "{\r\n  \"").replace(",\"", ",\r\n  \"");
    }

    static Stream<Arguments> withKeys() {
        return Stream.of(
                Arguments.of(
                        "print.key",
                        each("\n", r -> r.key() + "\t" + r.value)
                                + "\nProcessed a total of 5 messages\n"),
                Arguments.of(
                        "print everything",
                        "\uFEFF"
                                + each(
                                        "\r\n",
                                        r ->
                                                "CreateTime:17\tPartition:0\tOffset:3"
                                                        + "\t__debezium.newkey:{\"id\":9}\t"
                                                        + r.key()
                                                        + "\t"
                                                        + r.value)),
                Arguments.of(
                        "key.separator",
                        each("\n", r -> "CreateTime:17 | " + r.key() + " | " + r.value)),
                Arguments.of(
                        "kcat -K:",
                        each("\n", r -> r.key() + ":" + Objects.toString(r.value, ""))
                                + "\n% Reached end of topic t [0] at offset 5: exiting"),
                Arguments.of(
                        "kcat -Z -K,",
                        each("\n", r -> r.key() + "," + Objects.toString(r.value, "NULL"))),
                Arguments.of(
                        "kcat -J",
                        each(
                                "\n",
                                r ->
                                        "{\"topic\":\"s.app.t\",\"partition\":0,\"offset\":0,\"tstype\":\"create\",\"ts\":1,\"broker\":1,\"key\":%s,\"payload\":%s}"
                                                .formatted(quoted(r.key()), quoted(r.value)))),
                Arguments.of(
                        "rpk",
                        each(
                                "\n",
                                r ->
                                        "{\n  \"topic\": \"s.app.t\",\n  \"key\": %s,\n  \"value\": %s,\n  \"timestamp\": 1,\n  \"partition\": 0,\n  \"offset\": 0\n}"
                                                .formatted(quoted(r.key()), quoted(r.value)))),
                Arguments.of(
                        "kafkactl",
                        each(
                                "\n",
                                r ->
                                        "{\"Partition\":0,\"Offset\":1,\"Key\":%s,\"Value\":%s}"
                                                .formatted(quoted(r.key()), quoted(r.value)))),
                Arguments.of(
                        "REST proxy",
                        "["
                                + each(
                                        ",",
                                        r ->
                                                "{\"topic\":\"t\",\"key\":%s,\"value\":%s,\"partition\":0,\"offset\":1}"
                                                        .formatted(r.key(), r.value))
                                + "]"),
                Arguments.of(
                        "REST proxy, binary",
                        "["
                                + each(
                                        ",",
                                        r ->
                                                "{\"key\":%s,\"value\":%s,\"partition\":0,\"offset\":1}"
                                                        .formatted(
                                                                quoted(base64(r.key())),
                                                                quoted(base64(r.value))))
                                + "]"));
    }

    static Stream<Arguments> withoutKeys() {
        return Stream.of(
                Arguments.of("jq .", "\uFEFF" + each("\n", r -> pretty(r.value))),
                Arguments.of("jq -s .", "[\n" + each(",\n", r -> pretty(r.value)) + "\n]"),
                Arguments.of("an array", "[" + each(",", Saved::value) + "]"),
                Arguments.of("no line breaks", each("", Saved::value)),
                Arguments.of("print.timestamp", each("\n", r -> "CreateTime:17\t" + r.value)));
    }

    private void assertLoads(String path, String rest) throws IOException {
        job(pipeline(path, rest)).endsWith(0);
        assertThat(rows("SELECT * FROM APP.T"))
                .containsExactly("1|" + AWKWARD + "|0.12345678901234567890123");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("withKeys")
    void theRecordsKeyIsTheTablesKey(String tool, String text) throws IOException {
        Files.writeString(folder.resolve("events"), text);
        assertLoads("events", "");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("withoutKeys")
    void eventsNeedNotStandOnLines(String tool, String text) throws IOException {
        Files.writeString(folder.resolve("events"), text);
        assertLoads("events", KEY);
    }

    @ParameterizedTest
    @CsvSource({"gz, gz", "bzip2, bz2", "xz, xz", "zstd, zst"})
    void aCompressedFileIsReadAndACutOneIsNamed(String codec, String ending) throws Exception {
        Path file = folder.resolve("events.jsonl." + ending);
        try (OutputStream out =
                new CompressorStreamFactory()
                        .createCompressorOutputStream(codec, Files.newOutputStream(file))) {
            out.write(each("\n", Saved::value).getBytes(StandardCharsets.UTF_8));
        }
        assertLoads(file.toString(), KEY);

        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));
        assertThat(job(folder.resolve("job.yaml")).endsWith(1))
                .contains("cannot be read to its end")
                .doesNotContain("Restarting");
    }

    @Test
    void anAvroFileIsReadWithItsLogicalTypes() throws IOException {
        Schema schema =
                new Schema.Parser()
                        .parse(
                                """
                                {"type":"record","name":"Envelope","fields":[{"name":"op","type":"string"},
                                {"name":"after","type":["null",{"type":"record","name":"Value","fields":[{"name":"id","type":"int"},
                                {"name":"price","type":["null",{"type":"bytes","logicalType":"decimal","precision":5,"scale":2}]},
                                {"name":"day","type":{"type":"int","logicalType":"date"}},{"name":"tags","type":{"type":"array","items":"string"}}]}]}]}\
                                """);
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            file.setCodec(CodecFactory.snappyCodec())
                    .create(schema, folder.resolve("events").toFile());
            for (int id = 1; id <= 3; id++) {
                String json =
                        "{'op':'c','after':{'Value':{'id':"
                                + id
                                + ",'price':{'bytes':'09'},'day':1,'tags':['x']}}}";
                file.append(
                        new GenericDatumReader<>(schema)
                                .read(
                                        null,
                                        DecoderFactory.get()
                                                .jsonDecoder(schema, json.replace('\'', '"'))));
                if (id == 2) {
                    file.sync();
                }
            }
        }

        job(pipeline("events\n  default-table: app.t", "")).endsWith(0);

        assertThat(rows("SELECT DISTINCT PRICE, \"DAY\", CAST(TAGS AS VARCHAR(9)) FROM APP.T"))
                .containsExactly("123.45|1970-01-02|[\"x\"]");
        assertThat(rows("SELECT ID FROM APP.T")).containsExactly("1", "2", "3");
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(
                        event("c", null, "'s.app.t.Value':{'id':1,'name':{'string':'a'}}"),
                        "Avro that was printed as JSON"),
                Arguments.of(
                        "{'op':'c','after':'{\\'_id\\':1}','source':{'connector':'mongodb'}}",
                        "MongoDB"),
                Arguments.of(
                        "{'op':'d','after':null,'source':{'connector':'mongodb','collection':'c'}}",
                        "MongoDB"),
                Arguments.of("\0\0\0\0\1\2x", "debezium-avro-confluent"),
                Arguments.of("{'id':1,'name':'a'}", "debezium-json-flattened"),
                Arguments.of("PK\3\4", "ZIP archive"),
                Arguments.of("[{'op':'c'", "not valid JSON from here on"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void whatIsNotReadIsNamedAndNeverEndsWell(String text, String message) throws IOException {
        events(text);
        Path file = pipeline("events", "  sink.bad-rows: skip\n");
        assertThat(job("--state-dir", folder.resolve("state"), file).endsWith(1)).contains(message);
        assertThat(folder.resolve("state/finished")).doesNotExist();
    }

    @Test
    void utf16IsNamed() throws IOException {
        Files.writeString(
                folder.resolve("events"), each("\n", Saved::value), StandardCharsets.UTF_16);
        assertThat(job(pipeline("events", KEY)).endsWith(1)).contains("is in UTF-16");
    }

    @Test
    void aLineThatIsCutSpoilsNoOtherAndIsNoTombstone() throws IOException {
        events(
                "'a'},'after':null",
                "{'id':1}\t{'op':'c'",
                "{'id':1}\t" + event("c", null, "'id':1"));
        assertThat(job(pipeline("events", DEAD_LETTER)).endsWith(0))
                .contains("Bad rows in this run: 2", "APP.T: 1 row");
    }
}
