// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.events;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumJsonBuilder;
import io.github.flinkdb2.decode.debezium.DebeziumJsonOptions;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.decode.debezium.EventFormat;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.kafka.internal.AvroRecords;
import io.github.flinkdb2.kafka.internal.SchemaRegistry;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.jspecify.annotations.Nullable;

/** The settings of a source that say how its events are read. */
@Internal
public final class EventSettings {
    private static final String FORMAT = DebeziumJsonOptions.FORMAT.key();
    private static final String VALUE_FORMAT = "value.format";
    private static final String KEY_FORMAT = "key.format";
    private static final String AVRO = "debezium-avro-confluent";
    private static final List<ConfigOption<?>> OF_THE_DECODER =
            List.of(
                    DebeziumJsonOptions.DECIMAL_HANDLING_MODE,
                    DebeziumJsonOptions.BIGINT_UNSIGNED_HANDLING_MODE,
                    DebeziumJsonOptions.BINARY_HANDLING_MODE,
                    DebeziumJsonOptions.TIME_PRECISION_MODE,
                    DebeziumJsonOptions.UNAVAILABLE_VALUE_PLACEHOLDER,
                    DebeziumJsonOptions.CLAMP_TIMES,
                    DebeziumJsonOptions.DEFAULT_TABLE,
                    DebeziumJsonOptions.MAX_EVENT_SIZE);

    public final ChangeDecoder<DebeziumRecord> decoder;
    public final MemorySize maxEventSize;
    public final boolean readsKeys;

    /** It is set if there is a schema registry. */
    public final @Nullable AvroRecords avro;

    /** Refuses every setting that is neither one of these nor one of the source's own. */
    public EventSettings(YamlSection source, List<String> ownKeys, List<Transform> transforms) {
        String columnTypes = DebeziumJsonOptions.COLUMN_TYPES.key() + ".";
        List<String> known = new ArrayList<>(ownKeys);
        known.addAll(List.of("type", "name", FORMAT, VALUE_FORMAT, KEY_FORMAT, columnTypes + "*"));
        SchemaRegistry.OPTIONS.forEach(option -> known.add(AVRO + "." + option));
        OF_THE_DECODER.forEach(option -> known.add(option.key()));
        source.allowOnly(known);

        DebeziumJsonBuilder builder = DebeziumJson.builder();
        source.forEachExcept(
                List.of(),
                (key, value) -> {
                    if (key.startsWith(columnTypes)
                            || OF_THE_DECODER.stream()
                                    .anyMatch(option -> option.key().equals(key))) {
                        builder.setOptions(Map.of(key, value));
                    }
                });
        Optional<String> format =
                source.get(FORMAT, EventSettings::format)
                        .or(() -> source.get(VALUE_FORMAT, EventSettings::format));
        format.filter(name -> !name.equals(AVRO))
                .ifPresent(name -> builder.setOptions(Map.of(FORMAT, name)));
        avro =
                format.filter(AVRO::equals).isPresent() || !source.withPrefix(AVRO + ".").isEmpty()
                        ? avroOf(source)
                        : null;
        readsKeys =
                !source.get(KEY_FORMAT, ValueParsers.oneOf("json", "avro-confluent", "none"))
                        .filter("none"::equals)
                        .isPresent();
        maxEventSize =
                source.get(DebeziumJsonOptions.MAX_EVENT_SIZE.key(), MemorySize::parse)
                        .orElse(DebeziumJsonOptions.MAX_EVENT_SIZE.defaultValue());
        if (Transform.projectsAny(transforms)) {
            decoder =
                    new LetterText(
                            new ProjectingDecoder(
                                    builder.keepColumns(new ProjectedColumns(transforms))
                                            .buildForRecords(),
                                    transforms));
        } else {
            decoder = new LetterText(builder.buildForRecords());
        }
    }

    private static String format(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        checkArgument(
                !lower.contains("protobuf"),
                "Protobuf is not supported. Have Debezium write JSON or Avro.");
        checkArgument(
                !lower.contains("mongo"),
                "MongoDB's events are not supported, as they hold documents and not rows.");
        return ValueParsers.oneOf(
                        Stream.concat(
                                        Stream.of(EventFormat.values()).map(EventFormat::toString),
                                        Stream.of(AVRO))
                                .toArray(String[]::new))
                .apply(name);
    }

    private static AvroRecords avroOf(YamlSection source) {
        source.require(AVRO + ".url");
        try {
            return new AvroRecords(new SchemaRegistry(source.withPrefix(AVRO + ".")));
        } catch (IllegalArgumentException e) {
            throw source.error(AVRO + ".url", String.valueOf(e.getMessage()));
        }
    }

    /** Checks the schema registry, if there is one. */
    public List<CheckResult> check() {
        try {
            return avro == null
                    ? List.of()
                    : List.of(
                            CheckResult.ok(
                                    "The schema registry at "
                                            + avro.registry().check()
                                            + " answers"));
        } catch (Db2SinkException e) {
            return List.of(CheckResult.failed(String.valueOf(e.getMessage())));
        }
    }

    public DebeziumRecord recordOf(String origin, String letter) {
        DebeziumRecord record = LetterText.parse(origin, letter);
        record.key = readsKeys ? record.key : null;
        return avro == null ? record : avro.toJson(record);
    }
}
