// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static io.github.flinkdb2.decode.debezium.Events.described;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.ConnectTypes;
import io.github.flinkdb2.internal.field.UtcText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values in events with a schema. */
class DescribedValuesTest {
    private final Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());

    /** {@code parameters} is "name=value;...", where type, len and sc are the propagated ones. */
    private static String field(String type, String name, String parameters) {
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (String pair : parameters == null ? new String[0] : parameters.split(";")) {
            String key = pair.split("=")[0];
            json.add(
                    "'"
                            + Map.of(
                                            "type",
                                            ConnectTypes.SOURCE_TYPE,
                                            "len",
                                            ConnectTypes.SOURCE_LENGTH,
                                            "sc",
                                            ConnectTypes.SOURCE_SCALE,
                                            "p",
                                            ConnectTypes.PRECISION)
                                    .getOrDefault(key, key)
                            + "':'"
                            + pair.split("=")[1]
                            + "'");
        }
        String logical =
                name == null
                        ? "null"
                        : "'"
                                + (name.contains(".")
                                        ? "io.debezium."
                                        : "org.apache.kafka.connect.data.")
                                + name
                                + "'";
        return "'type':'" + type + "','name':" + logical + ",'parameters':" + json;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    boolean |  |  | true | BOOLEAN | true
                    int8 |  |  | -128 | SMALLINT | -128
                    int64 |  |  | -9223372036854775808 | BIGINT | -9223372036854775808
                    int16 |  | type=TINYINT;len=1 | 2 | SMALLINT | 2
                    int16 |  | type=TINYINT UNSIGNED | -1 | SMALLINT | 255
                    int32 |  | type=SMALLINT UNSIGNED | -1 | INTEGER | 65535
                    int32 |  | type=MEDIUMINT UNSIGNED | -1 | INTEGER | 16777215
                    int64 |  | type=INT UNSIGNED ZEROFILL | -1 | BIGINT | 4294967295
                    int64 |  | type=BIGINT UNSIGNED | -1 | DECIMAL(20,0) | 18446744073709551615
                    int64 |  | type=SERIAL | -2 | DECIMAL(20,0) | 18446744073709551614
                    int32 |  | type=serial | -2 | INTEGER | -2
                    bytes | Decimal | scale=0;type=BIGINT UNSIGNED | 'AP//////////' | DECIMAL(20,0) | 18446744073709551615
                    float |  |  | 0.1 | REAL | 0.1
                    double |  |  | -0.0 | DOUBLE | -0.0
                    double |  |  | 'NaN' | DOUBLE | NaN
                    float |  |  | '-Infinity' | REAL | -Infinity
                    bytes | Decimal | scale=2;p=6 | 'BNI=' | DECIMAL(6,2) | 12.34
                    bytes | Decimal | scale=2;p=6 | '+y4=' | DECIMAL(6,2) | -12.34
                    bytes | Decimal | scale=2;p=9 | '1234' | DECIMAL(9,2) | -26588.24
                    bytes | Decimal | scale=2 | 123456789012345678901.25 | DECIMAL | 123456789012345678901.25
                    bytes | Decimal | scale=-2;p=3 | 'AQ==' | DECIMAL(5,0) | 100
                    bytes | Decimal | scale=5;p=3 | 'AQ==' | DECIMAL(5,5) | 0.00001
                    string |  | type=DECIMAL;len=9;sc=2 | '1234' | DECIMAL(9,2) | 1234
                    string |  | type=numeric;len=131089;sc=0 | 'NAN' | DECIMAL | NaN
                    double |  | type=DECIMAL;len=6;sc=2 | 12.34 | DECIMAL(6,2) | 12.34
                    struct | data.VariableScaleDecimal |  | {'scale':3,'value':'BNI='} | DECIMAL | 1.234
                    bytes | data.Bits | length=15 | '/38=' | SMALLINT | 32767
                    bytes | data.Bits | length=16 | 'AgE=' | INTEGER | 258
                    bytes | data.Bits | length=32 | '' | BIGINT | 0
                    bytes | data.Bits | length=64 | '//////////8=' | DECIMAL(20,0) | 18446744073709551615
                    bytes | data.Bits | length=2147483647 | 'AgE=' | BLOB | 0201
                    bytes |  |  | 'AP8Q' | BYTES | 00ff10
                    bytes |  | type=bytea;len=2147483647 | '' | BLOB | ``
                    string |  |  | '1234' | STRING | 1234
                    string |  | type=varchar;len=2147483647 | 'a' | TEXT | a
                    string |  | type=NVARCHAR2;len=5 | 'a' | STRING(5) | a
                    string |  | type=inet;len=2147483647 | '::1' | STRING | ::1
                    string | data.Enum | allowed=new,shipped | 'shipped' | STRING(7) | shipped
                    string | data.EnumSet | allowed=a,b | 'a,b' | STRING(3) | a,b
                    string | data.Uuid |  | 'a' | STRING(36) | a
                    string | data.Json |  | '[1, 2]' | TEXT | [1, 2]
                    string | data.Xml |  | '<a/>' | TEXT | <a/>
                    string | data.Ltree |  | 'a.b' | STRING | a.b
                    string | data.Tsvector |  | 'a:1' | TEXT | a:1
                    string | data.NotYetInvented |  | 'a' | STRING | a
                    struct | data.geometry.Point |  | {'x':1.0,'wkb':'AQ=='} | TEXT | {"x":1.0,"wkb":"AQ=="}
                    array | data.FloatVector |  | [0.1,2] | TEXT | [0.1,2]
                    map |  |  | {'a':null} | TEXT | {"a":null}
                    int32 | time.Date |  | 19782 | DATE | 2024-02-29
                    int32 | Date |  | -1 | DATE | 1969-12-31
                    int32 | time.Date |  | -141431 | DATE | 1582-10-11
                    string | time.IsoDate |  | '2024-02-29Z' | DATE | 2024-02-29
                    struct | time.StructuredDate |  | {'year':2024,'month':2,'day':29,'specialValue':null} | DATE | 2024-02-29
                    int32 | time.Time |  | 86399999 | TIME | 23:59:59.999
                    int32 | Time |  | 1000 | TIME | 00:00:01
                    int64 | time.MicroTime |  | 1000001 | TIME | 00:00:01.000001
                    int64 | time.NanoTime |  | 1000000001 | TIME | 00:00:01.000000001
                    string | time.IsoTime |  | '12:34:56Z' | TIME | 12:34:56
                    string | time.ZonedTime |  | '01:34:56+02:00' | TIME | 23:34:56
                    struct | time.StructuredTime |  | {'hour':1,'minute':2,'second':3} | TIME | 01:02:03
                    struct | time.StructuredZonedTime |  | {'hour':1,'minute':2,'second':3,'offsetSeconds':3600} | TIME | 00:02:03
                    int64 | time.Timestamp |  | 253402300799000 | TIMESTAMP(3) | 9999-12-31T23:59:59
                    int64 | time.Timestamp |  | 86400000 | TIMESTAMP(3) | 1970-01-02T00:00
                    int64 | Timestamp |  | -1 | TIMESTAMP(3) | 1969-12-31T23:59:59.999
                    int64 | time.Timestamp | type=DATETIME | 1710037800000 | TIMESTAMP(0) | 2024-03-10T02:30
                    int64 | time.Timestamp | type=datetime;len=23;sc=3 | 3 | TIMESTAMP(3) | 1970-01-01T00:00:00.003
                    int64 | time.MicroTimestamp |  | 1709210096123456 | TIMESTAMP(6) | 2024-02-29T12:34:56.123456
                    int64 | time.NanoTimestamp | type=datetime2;len=27;sc=7 | -100 | TIMESTAMP(7) | 1969-12-31T23:59:59.999999900
                    string | time.IsoTimestamp |  | '2024-03-10T02:30:00Z' | TIMESTAMP(9) | 2024-03-10T02:30
                    struct | time.StructuredTimestamp |  | {'year':1,'month':2,'day':3,'hour':4,'minute':5,'second':6,'nanos':7} | TIMESTAMP(9) | 0001-02-03T04:05:06.000000007
                    string | time.ZonedTimestamp |  | '2024-02-29T04:34:56.12Z' | INSTANT(6) | 2024-02-29T04:34:56.120Z
                    string | time.ZonedTimestamp |  | '2024-02-29T12:34:56+08:00' | INSTANT(6) | 2024-02-29T04:34:56Z
                    struct | time.StructuredZonedTimestamp |  | {'year':2024,'month':1,'day':1,'hour':0,'minute':0,'second':0,'offsetSeconds':3600} | INSTANT(9) | 2023-12-31T23:00:00Z
                    int32 | time.Year |  | 2024 | SMALLINT | 2024
                    int64 | time.MicroDuration |  | -5 | BIGINT | -5
                    string | time.Interval |  | 'P1Y2M3DT4H5M6.7S' | STRING(80) | P1Y2M3DT4H5M6.7S
                    struct | time.StructuredDuration |  | {'days':1} | TEXT | {"days":1}
                    """)
    void eachTypeArrivesWithItsValue(
            String type,
            String name,
            String parameters,
            String json,
            String columnType,
            String value) {
        Change change = decoding.one(described(field(type, name, parameters), json));
        assertThat(change.getSchema().getColumns().get(0).getType()).hasToString(columnType);
        assertThat(Decoding.text(change.getValue(0))).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    int16 |  |  | 32768 | between -32768 and 32767
                    int32 |  |  | 1.5 | not an integer
                    int16 |  | type=TINYINT UNSIGNED | -129 | unsigned integer of 8 bits
                    boolean |  |  | 2 | true, false, 0 or 1
                    float |  |  | 1e39 | range of a REAL
                    double |  |  | 1e309 | range of a DOUBLE
                    bytes | Decimal | scale=2 | '12.34' | Set decimal.handling.mode
                    bytes | Decimal | scale=2 | '' | not a decimal
                    bytes | Decimal | scale=2 | 1e999999999 | exponent past the limit
                    bytes | Decimal | scale=-999999999 | 'AQ==' | limit of 10000 for a scale
                    bytes | Decimal |  | 'AQ==' | has no scale
                    string |  | type=BLOB | 'cafe' | Set binary.handling.mode
                    varchar |  |  | 'a' | not a Kafka Connect type
                    int32 | time.Date |  | -2147472692 | PostgreSQL's infinity
                    int64 | time.MicroTime |  | 3020399000000 | Store the number in a BIGINT column
                    int64 | time.MicroTime |  | -1 | not a time from 00:00:00 to 24:00:00
                    int64 | time.MicroTimestamp |  | 9223372036825200001 | outside the years 1 to 9999
                    string | time.IsoTimestamp |  | '+999999999-12-31T23:59:59-18:00' | outside the years
                    string | time.ZonedTimestamp |  | 'infinity' | not a time that Db2 holds
                    string | time.ZonedTimestamp |  | '0000-00-00T00:00:00Z' | not a valid timestamp
                    string | time.ZonedTimestamp |  | '2024-02-29T04:34:56' | with an offset
                    struct | time.StructuredDate |  | {'year':0,'month':0,'day':0} | not a valid date
                    struct | time.StructuredDate |  | {'specialValue':'POSITIVE_INFINITY'} | not a time that Db2 holds
                    """)
    void aValueThatDoesNotFitNamesItsPlaceAndCause(
            String type, String name, String parameters, String json, String cause) {
        assertThatThrownBy(() -> decoding.decode(described(field(type, name, parameters), json)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Table db.t, column c: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"base64,+/8=", "base64-url-safe,-_8=", "hex,FBff"})
    void binaryColumnsThatComeAsStringsFollowTheMode(String mode, String text) {
        Decoding<String> inMode =
                new Decoding<>(Events.builder("binary.handling.mode=" + mode).buildForString());
        assertThat(
                        inMode.show(
                                described(
                                        field("string", null, "type=VARBINARY;len=2"),
                                        "'" + text + "'")))
                .containsExactly("+I[fbff]");
    }

    @Test
    void arrayElementsAreDecodedByTheirLogicalType() {
        String decimals = "'type':'array','items':{" + field("bytes", "Decimal", "scale=2") + "}";
        String dates = "'type':'array','items':{" + field("int32", "time.Date", null) + "}";
        assertThat(decoding.one(described(decimals, "['BNI=',null]")).getValue(0))
                .isEqualTo("[12.34,null]");
        assertThat(decoding.one(described(dates, "[19782]")).getValue(0))
                .isEqualTo("[\"2024-02-29\"]");
    }

    @Test
    void largeJsonIsNotQuotedTwice() {
        String json = "{\"k\":[" + "\"二\\n\",".repeat(20_000) + "1]}";
        String quoted = '"' + json.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        assertThat(decoding.one(described(field("string", "data.Json", null), quoted)).getValue(0))
                .isEqualTo(json);
        assertThat(
                        new Decoding<>(DebeziumJson.ofBytes())
                                .one(Events.bytes(described(field("struct", null, null), json)))
                                .getValue(0))
                .isEqualTo(json);
    }

    @Test
    void anExplicitNullIsNotReplacedByTheDefault() {
        Change change =
                decoding.one(described("'type':'int32','optional':true,'default':7", "null"));
        assertThat(change.getValue(0)).isNull();
        assertThat(change.getSchema().getColumns())
                .containsExactly(Column.of("c", ColumnType.INTEGER).withDefault(7));
    }

    @Test
    void aDefaultIsDecodedLikeAValue() {
        Change change =
                decoding.one(
                        described(
                                field("bytes", "Decimal", "scale=2;p=6")
                                        + ",'optional':false,'default':'BNI='",
                                "'AA=='"));
        assertThat(change.getSchema().getColumns())
                .containsExactly(
                        Column.of("c", ColumnType.decimal(6, 2))
                                .notNull()
                                .withDefault(new BigDecimal("12.34")));
    }

    @Test
    void aZeroDateArrivesAsDebeziumSendsItAndGivesNoDefault() {
        String type = field("int64", "time.Timestamp", null) + ",'default':0,'optional':";
        Change notNull = decoding.one(described(type + false, "0"));
        assertThat(notNull.getValue(0)).isEqualTo(LocalDateTime.of(1970, 1, 1, 0, 0));
        assertThat(notNull.getSchema().getColumns().get(0).getDefault()).isNull();
        assertThat(decoding.one(described(type + true, "null")).getValue(0)).isNull();
    }

    @Test
    void aDeclaredTypeFillsInWhatTheSchemaLeavesOpen() {
        Decoding<String> decimal =
                new Decoding<>(
                        Events.builder(
                                        "decimal.handling.mode=string"
                                                + " column-types.db.t.c=DECIMAL(6,2)")
                                .buildForString());
        assertThat(decimal.one(described("'type':'string'", "'12.34'")).getValue(0))
                .isEqualTo(new BigDecimal("12.34"));
        assertThat(decimal.show(described(field("bytes", "Decimal", "scale=3"), "'BNI='")))
                .containsExactly("+I[1.234]");

        Decoding<String> number =
                new Decoding<>(Events.builder("column-types.db.t.c=BIGINT").buildForString());
        assertThat(number.one(described(field("int64", "time.MicroTime", null), "-5")).getValue(0))
                .isEqualTo(-5L);
    }

    @Test
    void valuesOfConnectRecordsNeedNoJson() {
        assertThat(convert("BYTES", ConnectTypes.DECIMAL, new BigDecimal("12.34")))
                .isEqualTo(new BigDecimal("12.34"));
        assertThat(convert("BYTES", null, ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1)))
                .isEqualTo(new byte[] {2});
        assertThat(convert("INT32", "org.apache.kafka.connect.data.Date", new Date(-86_400_000)))
                .isEqualTo(LocalDate.of(1969, 12, 31));
        assertThat(
                        convert(
                                "INT64",
                                "org.apache.kafka.connect.data.Timestamp",
                                new Date(1710037800000L)))
                .isEqualTo(LocalDateTime.of(2024, 3, 10, 2, 30));
        assertThat(convert("FLOAT32", null, 0.1f)).isEqualTo(0.1f);
        assertThat(
                        convert(
                                "STRUCT",
                                "io.debezium.data.geometry.Geometry",
                                Map.of("wkb", new byte[] {1})))
                .isEqualTo("{\"wkb\":\"AQ==\"}");
    }

    @Test
    void theShortcutForInstantsAgreesWithTheJdk() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long step = (long) Math.pow(10, random.nextInt(10));
            Instant instant =
                    Instant.ofEpochSecond(
                            random.nextLong(-62_135_596_800L, 253_402_300_799L),
                            random.nextInt(1_000_000_000) / step * step);
            assertThat(
                            UtcText.parse(
                                    DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                            instant.atOffset(ZoneOffset.UTC))))
                    .isEqualTo(instant);
        }
    }

    private static Object convert(String type, String name, Object value) {
        return ConnectTypes.of(type, name, Map.of("scale", "2"), BinaryEncoding.BYTES)
                .convert(value);
    }
}
