// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged copies of real events must give changes or a short BadInputException. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 6000);
    private static final Pattern TOKEN =
            Pattern.compile("\"[^\"]*\"|-?[0-9][0-9.E]*|null|true|false");
    private static final List<String> TOKENS =
            Stream.of(
                            "null",
                            "true",
                            "0",
                            "-1",
                            "1.5",
                            "1e400",
                            "1e-99999999999",
                            "9223372036854775807",
                            "-9223372036854775808",
                            "99999999999999999999999",
                            "[]",
                            "{}",
                            "[[null]]",
                            "[1e99999999999]",
                            "''",
                            "'-1'",
                            "'0'",
                            "'2147483647'",
                            "'-2147483648'",
                            "'NaN'",
                            "'\\ud800'",
                            "'+999999999-12-31T23:59:59-18:00'",
                            "'__debezium_unavailable_value'",
                            "{'scale':2147483647,'value':'AQ=='}",
                            "{'scale':{},'value':[]}",
                            "{'year':1e9,'month':1,'day':1}",
                            "'schema'",
                            "'payload'",
                            "'before'",
                            "'after'",
                            "'source'",
                            "'id'",
                            "'fields'",
                            "'items'",
                            "'default'",
                            "'c'",
                            "'u'",
                            "'d'",
                            "'t'",
                            "'array'",
                            "'string'",
                            "'bytes'",
                            "'double'",
                            "'BIGINT UNSIGNED'",
                            "'DECIMAL'",
                            "'io.debezium.data.Bits'",
                            "'io.debezium.time.ZonedTime'",
                            "'io.debezium.time.NanoTimestamp'",
                            "'org.apache.kafka.connect.data.Decimal'")
                    .map(Events::json)
                    .toList();
    private static final List<ColumnType> TARGETS =
            Arrays.stream(ColumnType.Kind.values())
                    .filter(kind -> kind != ColumnType.Kind.NULL)
                    .map(kind -> ColumnType.of(kind, 20, 0))
                    .toList();

    @ParameterizedTest
    @ValueSource(
            strings = {"with-schema", "with-source-types", "no-schema", "no-schema-decimal-string"})
    void eachInputGivesAResultOrOurError(String capture) throws IOException {
        List<String> events = Events.capture(capture);
        Random random = new Random(capture.hashCode());
        int refused = 0;
        for (int batch = 0; batch < ROUNDS / 100; batch++) {
            DebeziumJsonBuilder builder =
                    DebeziumJson.builder()
                            .set(
                                    DebeziumJsonOptions.DECIMAL_HANDLING_MODE,
                                    pick(List.of(DecimalHandlingMode.values()), random))
                            .set(
                                    DebeziumJsonOptions.BINARY_HANDLING_MODE,
                                    pick(List.of(BinaryHandlingMode.values()), random))
                            .set(
                                    DebeziumJsonOptions.TIME_PRECISION_MODE,
                                    pick(List.of(TimePrecisionMode.values()), random));
            int salt = random.nextInt();
            BiFunction<TableId, String, ColumnType> targets =
                    (table, column) ->
                            Math.floorMod(column.hashCode() + salt, 8) > 0
                                    ? null
                                    : TARGETS.get(Math.floorMod(salt / 8, TARGETS.size()));
            Decoding<String> strings = new Decoding<>(builder.buildForString(), targets);
            Decoding<byte[]> bytes = new Decoding<>(builder.buildForBytes(), targets);
            Decoding<DebeziumRecord> records = new Decoding<>(builder.buildForRecords(), targets);
            for (int round = 0; round < 100; round++) {
                String event = damage(pick(events, random), random);
                byte[] utf8 = event.getBytes(StandardCharsets.UTF_8);
                List<String> outcome = outcome(event, () -> bytes.show(utf8));
                refused += outcome == null ? 1 : 0;
                List<String> fromString =
                        outcome(
                                event,
                                () -> strings.show(new String(utf8, StandardCharsets.UTF_8)));
                assertThat(fromString).as(event).isEqualTo(outcome);

                byte[] key =
                        damage("{\"schema\":null,\"payload\":{\"id\":1}}", random)
                                .getBytes(StandardCharsets.UTF_8);
                if (utf8.length > 0 && random.nextBoolean()) {
                    utf8[random.nextInt(utf8.length)] = (byte) random.nextInt(256);
                }
                outcome(event, () -> records.show(new DebeziumRecord(key, utf8, null)));
            }
        }
        assertThat(refused).isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
    }

    private static List<String> outcome(String event, Supplier<List<String>> decode) {
        try {
            return decode.get();
        } catch (BadInputException e) {
            assertThat(e.getMessage()).as(event).hasSizeLessThan(700).endsWith(".");
            return null;
        } catch (RuntimeException e) {
            throw new AssertionError(event, e);
        }
    }

    private static String damage(String text, Random random) {
        StringBuilder damaged = new StringBuilder(text);
        for (int edits = random.nextInt(4); edits > 0 && damaged.length() > 0; edits--) {
            int at = random.nextInt(damaged.length());
            switch (random.nextInt(12)) {
                case 0 -> damaged.setLength(at);
                case 1 -> damaged.delete(at, at + random.nextInt(40));
                case 2 -> damaged.setCharAt(at, (char) random.nextInt(256));
                default -> {
                    Matcher token = TOKEN.matcher(damaged);
                    if (token.find(
                            Math.max(0, damaged.indexOf(random.nextInt(4) == 0 ? "," : ":", at)))) {
                        damaged.replace(token.start(), token.end(), pick(TOKENS, random));
                    }
                }
            }
        }
        return damaged.toString();
    }

    private static <T> T pick(List<T> options, Random random) {
        return options.get(random.nextInt(options.size()));
    }
}
