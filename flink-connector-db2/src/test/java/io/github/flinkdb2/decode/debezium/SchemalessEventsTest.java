// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static io.github.flinkdb2.decode.debezium.Events.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and table schemas from events that carry no schema. */
class SchemalessEventsTest {
    private static Decoding<String> into(String targetType, String options) {
        String[] parts = targetType.split("[(,)]");
        ColumnType type =
                switch (parts[0]) {
                    case "TIMESTAMP" -> ColumnType.timestamp(Integer.parseInt(parts[1]));
                    case "DECIMAL" ->
                            ColumnType.decimal(
                                    Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
                    case "DECFLOAT" -> ColumnType.DECIMAL;
                    default ->
                            ColumnType.of(
                                    ColumnType.Kind.valueOf(parts[0]), ColumnType.UNKNOWN_SIZE, 0);
                };
        return new Decoding<>(Events.builder(options).buildForString(), (table, column) -> type);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    DECIMAL(9,2) |  | 'BNI=' | 12.34
                    DECIMAL(9,2) |  | '1234' | -26588.24
                    DECIMAL(9,2) | decimal.handling.mode=string | '1234' | 1234
                    DECIMAL(9,2) | decimal.handling.mode=double | 0.1 | 0.1
                    DECFLOAT |  | {'scale':1,'value':'BNI='} | 123.4
                    DECIMAL(20,0) |  | 'AP//////////' | 18446744073709551615
                    DECIMAL(20,0) | decimal.handling.mode=string bigint.unsigned.handling.mode=precise | 'AP//////////' | 18446744073709551615
                    DOUBLE | decimal.handling.mode=string | '1.5' | 1.5
                    INTEGER |  | 'AgE=' | 258
                    SMALLINT |  | 2 | 2
                    SMALLINT |  | true | 1
                    BOOLEAN |  | 1 | true
                    STRING |  | 1.50 | 1.50
                    TEXT |  | {'a':[1]} | {"a":[1]}
                    BLOB | binary.handling.mode=hex | 'cafe' | cafe
                    BLOB |  | 'cafe' | 71a7de
                    DATE |  | 19782 | 2024-02-29
                    DATE | time.precision.mode=isostring | '2024-02-29Z' | 2024-02-29
                    TIME |  | 1000000 | 00:00:01
                    TIME | time.precision.mode=connect | 1000 | 00:00:01
                    TIMESTAMP(3) |  | 86400000 | 1970-01-02T00:00
                    TIMESTAMP(4) |  | 86400000 | 1970-01-01T00:01:26.400
                    TIMESTAMP(12) |  | 86400000 | 1970-01-01T00:01:26.400
                    TIMESTAMP(7) | time.precision.mode=adaptive | 86400000 | 1970-01-01T00:00:00.086400
                    TIMESTAMP(6) | time.precision.mode=connect | 86400000 | 1970-01-02T00:00
                    TIMESTAMP(0) | time.precision.mode=microseconds | 1000000 | 1970-01-01T00:00:01
                    TIMESTAMP(0) | time.precision.mode=nanoseconds | 1000000000 | 1970-01-01T00:00:01
                    TIMESTAMP(6) |  | '2024-03-10T02:30:00Z' | 2024-03-10T02:30:00Z
                    TIMESTAMP(6) | time.precision.mode=isostring | '2024-03-10T02:30:00Z' | 2024-03-10T02:30
                    DECIMAL(9,4) | column-types.db.t.c=DECIMAL(6,2) | 'BNI=' | 12.34
                    TIMESTAMP(6) | column-types.db.t.c=DATETIME | 86400000 | 1970-01-02T00:00
                    TIME | time.precision.mode=adaptive column-types.db.t.c=TIME(3) | 1000 | 00:00:01
                    BIGINT | column-types.db.t.c=BIT(40) | 'AgE=' | 258
                    INTEGER | column-types.db.t.c=DECIMAL(5) | 'AgE=' | 513
                    DECIMAL(9,2) | column-types.db.other.c=DECIMAL(6,3) | 'BNI=' | 12.34
                    """)
    void meaningComesFromTheDeclarationElseFromTheTarget(
            String target, String options, String json, String value) {
        assertThat(
                        Decoding.text(
                                into(target, options)
                                        .one(insert("{'c':" + json + "}"))
                                        .getValue(0)))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    DECIMAL(9,2) |  | '12.34' | Set decimal.handling.mode
                    DECIMAL(9,2) | decimal.handling.mode=string | 'BNI=' | set decimal.handling.mode
                    DECFLOAT |  | 'BNI=' | does not tell its scale
                    DOUBLE |  | '1234' | could be digits or base64
                    INTEGER | decimal.handling.mode=string | '1234' | could be digits or base64
                    BIGINT |  | 'AgE=' | could be a decimal or a BIT(n)
                    TIME | time.precision.mode=adaptive | 1000 | Declare the column's source type
                    TIMESTAMP(3) |  | 1709210096123456 | check time.precision.mode
                    BLOB | binary.handling.mode=hex | 'AP8Q' | Set binary.handling.mode
                    """)
    void nothingIsGuessed(String target, String options, String json, String remedy) {
        assertThatThrownBy(() -> into(target, options).decode(insert("{'c':" + json + "}")))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Table db.t, column c: ")
                .hasMessageContaining(remedy);
    }

    @Test
    void aNegativeNumberInADeclaredUnsignedColumnIsRestored() {
        Decoding<String> decoding =
                new Decoding<>(
                        DebeziumJson.builder()
                                .setColumnType(".*", "c", "bigint(20) unsigned")
                                .buildForString());
        assertThat(decoding.show(insert("{'c':-1}"))).containsExactly("+I[18446744073709551615]");
    }

    @Test
    void withNoOtherKnowledgeValuesKeepTheirJsonTypes() {
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        Change change =
                decoding.one(
                        insert(
                                "{'b':true,'i':19782,'f':0.12345678901234567890123,'s':'BNI=','j':[1],'n':null}"));
        assertThat(change.getSchema())
                .hasToString("db.t [b BOOLEAN, i BIGINT, f DECIMAL, s STRING, j TEXT, n NULL]");
        assertThat(Decoding.valuesOf(change))
                .containsExactly(
                        true,
                        19782L,
                        new BigDecimal("0.12345678901234567890123"),
                        "BNI=",
                        "[1]",
                        null);
    }

    @Test
    void aTableHasOneSchemaThatOnlyGrows() {
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        decoding.one(insert("{'a':1,'b':null}"));
        TableSchema grown = decoding.one(insert("{'c':true,'b':'x'}")).getSchema();
        assertThat(grown).hasToString("db.t [a BIGINT, b STRING, c BOOLEAN]");

        Change later = decoding.one(insert("{'b':null,'a':2}"));
        assertThat(later.getSchema()).isSameAs(grown);
        assertThat(Decoding.valuesOf(later)).containsExactly(2L, null, Change.ABSENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5", "18446744073709551615"})
    void aPlainIntegerWidensAlsoAfterARestart(String number) {
        for (Decoding<String> decoding :
                List.of(new Decoding<>(DebeziumJson.ofString()), into("BIGINT", null))) {
            decoding.one(insert("{'c':1}"));
            assertThat(decoding.one(insert("{'c':2.0}")).getSchema())
                    .hasToString("db.t [c BIGINT]");
            Change change = decoding.one(insert("{'c':" + number + "}"));
            assertThat(change.getSchema()).hasToString("db.t [c DECIMAL]");
            assertThat(change.getValue(0)).isEqualTo(new BigDecimal(number));
        }
    }

    @Test
    void aBadEventLeavesNoColumnBehind() {
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        TableSchema schema = decoding.one(insert("{'a':1}")).getSchema();
        assertThatThrownBy(() -> decoding.decode(insert("{'extra':1,'a':'text'}")))
                .isInstanceOf(BadInputException.class);
        assertThat(decoding.one(insert("{'a':2}")).getSchema()).isSameAs(schema);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "DECIMAL(9,4) | 'BNI=' | a decimal of scale 4",
                "TIMESTAMP(6) | 1000 | as microseconds",
                "INTEGER | 'AgE=' | as BIT(n)"
            })
    void whatIsAssumedFromTheTargetIsLoggedOnce(String target, String json, String assumption) {
        try (LogCapture log = new LogCapture(SchemalessTypes.class)) {
            Decoding<String> decoding = into(target, null);
            decoding.one(insert("{'c':" + json + "}"));
            decoding.one(insert("{'c':" + json + "}"));
            assertThat(log.messages)
                    .singleElement()
                    .asString()
                    .contains("db.t, column c", assumption, "column-types");
        }
    }

    @Test
    void theWarningAboutPlainTypesComesOncePerTable() {
        try (LogCapture log = new LogCapture(EventLayouts.class)) {
            Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
            decoding.one(insert("{'a':1,'b':2}"));
            decoding.one(insert("{'c':1}"));
            into("BIGINT", null).one(insert("{'c':1}"));
            assertThat(log.messages)
                    .singleElement()
                    .asString()
                    .contains("db.t", "base64", "column-types");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    decimal.mode=string | Its options are decimal.handling.mode
                    decimal.handling.mode=text | PRECISE, DOUBLE, STRING
                    column-types.price=INT | names no table
                    column-types.db.t.c=MONEYBAG | Use one such as
                    column-types.db.(.c=INT | column type, db.(, is not a regular expression
                    unavailable.value.placeholder=hex:abc | pairs of hex digits
                    default-table=a..b | DATABASE.TABLE
                    """)
    void wrongOptionsAreRefusedAtOnce(String option, String advice) {
        assertThatThrownBy(() -> Events.builder(option))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(advice);
    }
}
