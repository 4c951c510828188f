// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.decode.Decoding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Infinities, NaN and the end of the day, in each form that Debezium gives them. */
class SpecialValuesTest {
    private static final String LAST = "9999-12-31T23:59:59.999";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    Date | -2147472692 | -2147472691 | 9999-12-31
                    Date | 2146033979 | -2147472691 | 9999-12-31
                    Date | -622191234 | -625821272 | 9999-12-31
                    Date | -622191233 | -625821271 | 9999-12-31
                    IsoDate | '-5877611-06-21Z' | '-5877611-06-22Z' | 9999-12-31
                    IsoDate | '+292278994-08-16Z' | '+292269055-12-02Z' | 9999-12-31
                    StructuredDate | {'specialValue':'POSITIVE_INFINITY'} | {'specialValue':'NEGATIVE_INFINITY'} | 9999-12-31
                    Timestamp | 9223372036825200000 | -9223372036832400000 | 9999-12-31T23:59:59.999
                    Timestamp | 9223372036825200 | -9223372036832400 | 9999-12-31T23:59:59.999
                    MicroTimestamp | 9223372036825200000 | -9223372036832400000 | 9999-12-31T23:59:59.999999
                    NanoTimestamp | 9223372036854775807 | -9223372036854775808 | 9999-12-31T23:59:59.999999999
                    IsoTimestamp | '+294247-01-10T04:00:25.2Z' | '-290308-12-21T19:59:27.6Z' | 9999-12-31T23:59:59.999999999
                    ZonedTimestamp | 'infinity' | '-infinity' | 9999-12-31T23:59:59.999999
                    ZonedTimestamp | '+292278994-08-16T23:00:00Z' | '-292275055-05-16T23:00:00Z' | 9999-12-31T23:59:59.999999
                    StructuredZonedTimestamp | {'specialValue':'POSITIVE_INFINITY'} | {'specialValue':'NEGATIVE_INFINITY'} | 9999-12-31T23:59:59.999999999
                    """)
    void anInfinityIsRefusedOrClampedToItsOwnEnd(
            String name, String positive, String negative, String highest) {
        assertThatThrownBy(() -> decode(null, name, positive))
                .hasMessageContaining("PostgreSQL's infinity");
        assertThatThrownBy(() -> decode(null, name, negative))
                .hasMessageContaining("PostgreSQL's -infinity");
        for (String option : List.of("clamp-times=infinite", "clamp-times=all")) {
            assertThat(decode(option, name, positive)).isEqualTo(highest);
            assertThat(decode(option, name, negative)).isIn("0001-01-01", "0001-01-01T00:00");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    Date | -719163 | 0001-01-01
                    IsoDate | '+10000-01-01Z' | 9999-12-31
                    Timestamp | 253402300800000 | 9999-12-31T23:59:59.999
                    ZonedTimestamp | '0000-12-31T00:00:00Z' | 0001-01-01T00:00
                    """)
    void aFiniteTimeIsClampedOnlyUnderAll(String name, String value, String stored) {
        assertThatThrownBy(() -> decode("clamp-times=infinite", name, value))
                .hasMessageContaining("set clamp-times to all");
        assertThat(decode("clamp-times=all", name, value)).isEqualTo(stored);
    }

    @Test
    void clampingReachesArraysAndDeclaredColumnsAndLeavesNonsenseAlone() {
        Decoding<String> decoding =
                new Decoding<>(
                        Events.builder("clamp-times=all column-types.db.t.d=DATETIME(3)")
                                .buildForString());
        String array = "'type':'array','items':{'type':'int32','name':'io.debezium.time.Date'}";

        assertThat(decoding.show(Events.insert("{'d':9223372036825200}")))
                .containsExactly("+I[" + LAST + "]");
        assertThat(decoding.one(Events.described(array, "[0,-2147472692]")).getValue(0))
                .isEqualTo("[\"1970-01-01\",\"9999-12-31\"]");
        assertThatThrownBy(() -> decode("clamp-times=all", "IsoDate", "'2023-02-29'"))
                .hasMessageContaining("not a valid date");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    Time | 86400000 | 24:00:00
                    MicroTime | 86400000000 | 24:00:00
                    NanoTime | 86400000000000 | 24:00:00
                    ZonedTime | '24:00:00Z' | 24:00:00
                    ZonedTime | '24:00:00.000+02:00' | 22:00
                    StructuredTime | {'hour':24,'minute':0,'second':0,'nanos':0} | 24:00:00
                    StructuredZonedTime | {'hour':24,'minute':0,'second':0,'offsetSeconds':3600} | 23:00
                    """)
    void theEndOfTheDayIsNotItsStart(String name, String value, String decoded) {
        assertThat(decode(null, name, value)).isEqualTo(decoded);
    }

    @ParameterizedTest
    @CsvSource({
        "NaN, NaN",
        "NAN, NaN",
        "Infinity, Infinity",
        "POSITIVE_INFINITY, Infinity",
        "NEGATIVE_INFINITY, -Infinity"
    })
    void aNumberThatIsNotFiniteIsNeverReadAsBase64(String name, double value) {
        String event = Events.insert("{'c':'" + name + "'}");
        for (ColumnType target :
                List.of(ColumnType.DECIMAL, ColumnType.decimal(20, 2), ColumnType.DOUBLE)) {
            assertThat(
                            new Decoding<>(DebeziumJson.ofString(), (table, column) -> target)
                                    .one(event)
                                    .getValue(0))
                    .isEqualTo(value);
        }
        assertThatThrownBy(
                        () ->
                                new Decoding<>(
                                                DebeziumJson.ofString(),
                                                (table, column) -> ColumnType.INTEGER)
                                        .one(event))
                .hasMessageContaining("is not a number");
        String numeric =
                "'type':'string','parameters':{'__debezium.source.column.type':'NUMERIC','__debezium.source.column.length':'0'}";
        assertThat(
                        new Decoding<>(DebeziumJson.ofString())
                                .one(Events.described(numeric, "'" + name + "'"))
                                .getValue(0))
                .isEqualTo(value);
    }

    /** The logical name decides, so the Connect type is the same for all. */
    private static String decode(String options, String name, String value) {
        String event =
                Events.described("'type':'string','name':'io.debezium.time." + name + "'", value);
        return String.valueOf(
                new Decoding<>(Events.builder(options).buildForString()).one(event).getValue(0));
    }
}
