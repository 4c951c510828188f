// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static io.github.flinkdb2.decode.debezium.Events.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.EventLimits;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
    private static String row(int from, int columns) {
        return IntStream.range(from, from + columns)
                .mapToObj(i -> "'c" + i + "':1")
                .collect(Collectors.joining(",", "{", "}"));
    }

    @Test
    void inputUpToTheLimitsIsDecoded() {
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        assertThat(decoding.one(insert(row(0, EventLimits.COLUMNS))).getSchema().getColumns())
                .hasSize(EventLimits.COLUMNS);
        String nested = "[".repeat(EventLimits.NESTING - 2) + "]".repeat(EventLimits.NESTING - 2);
        String number = "9".repeat(EventLimits.NUMBER_LENGTH);
        String text = "x".repeat(25_000_000);
        Change change =
                new Decoding<>(DebeziumJson.ofString())
                        .one(insert("{'a':" + nested + ",'b':" + number + ",'c':'" + text + "'}"));
        assertThat(Decoding.valuesOf(change)).containsExactly(nested, new BigDecimal(number), text);
    }

    @Test
    void columnsCannotPileUpOverManyEvents() {
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        decoding.one(insert(row(0, EventLimits.COLUMNS)));
        assertThatThrownBy(() -> decoding.decode(insert(row(EventLimits.COLUMNS, 1))))
                .hasMessageContaining("db.t has more columns than the limit of 4096");
    }

    @Test
    void inputPastALimitIsRefusedUnderASmallHeap(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process process =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx128m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                SmallHeap.class.getName())
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start();
        try {
            assertThat(process.waitFor(4, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(Files.readString(output))
                .containsSubsequence(
                        "larger than the limit of 64 mb",
                        "nesting depth (201) exceeds the maximum allowed (200)",
                        "exceeds the maximum allowed (1000)",
                        "limit of 1000 characters for a number",
                        "more columns than the limit of 4096",
                        "more fields than the limit of 32768");
    }

    /** Prints the error for one oversized input of each kind. */
    static final class SmallHeap {
        public static void main(String[] args) {
            int large = 8_000_000;
            refuse(() -> new byte[(64 << 20) + 1]);
            refuse(() -> Events.bytes(insert("{'a':" + "[".repeat(large))));
            refuse(() -> Events.bytes(insert("{'a':" + "9".repeat(large) + "}")));
            refuse(() -> Events.bytes(insert("{'decimal':'" + "9".repeat(large) + "'}")));
            refuse(() -> Events.bytes(insert("{" + "'a':1,".repeat(large / 6))));
            refuse(() -> Events.bytes(Events.withSchema("{},".repeat(large / 3), "null")));
        }

        private static void refuse(Supplier<byte[]> event) {
            try {
                new Decoding<>(
                                DebeziumJson.builder()
                                        .setColumnType(".*", "decimal", "DECIMAL(9,2)")
                                        .buildForBytes())
                        .decode(event.get());
            } catch (BadInputException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
