// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.sql.Db2Tables;
import io.github.flinkdb2.internal.sql.Db2Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class NewColumnTest {
    private static final Column REQUIRED = Column.of("C", ColumnType.INTEGER).notNull();

    static Stream<Arguments> defaults() {
        return Stream.of(
                arguments("INTEGER", (short) 7, "INTEGER DEFAULT 7"),
                arguments("BOOLEAN", false, "BOOLEAN DEFAULT FALSE"),
                arguments("DECIMAL(5/2)", new BigDecimal("1.50"), "DECIMAL(5,2) DEFAULT 1.50"),
                arguments(
                        "DECIMAL(65/30)",
                        new BigDecimal("10." + "0".repeat(30)),
                        "DECFLOAT(34) DEFAULT 10"),
                arguments(
                        "DECIMAL(31/31)",
                        new BigDecimal("-0.5"),
                        "DECIMAL(31,31) DEFAULT -.5" + "0".repeat(30)),
                arguments("STRING(5)", "it's", "VARCHAR(20 OCTETS) DEFAULT 'it''s'"),
                arguments("BYTES(2)", new byte[] {0, -1}, "VARBINARY(2) DEFAULT BX'00ff'"),
                arguments("DATE", LocalDate.of(2024, 2, 29), "DATE DEFAULT '2024-02-29'"),
                arguments(
                        "INSTANT(3)",
                        Instant.EPOCH,
                        "TIMESTAMP(3) DEFAULT '1970-01-01 09:00:00.000'"));
    }

    @ParameterizedTest
    @MethodSource("defaults")
    void aDefaultIsDeclaredAsALiteralOfTheColumnsType(String type, Object value, String expected) {
        Column source = Column.of("C", Db2Types.source(type)).withDefault(value);
        assertThat(column(source, "sink.time-zone=Asia/Tokyo").inNewTable(false))
                .hasToString("\"C\" " + expected);
    }

    static Stream<Arguments> undeclarableDefaults() {
        return Stream.of(
                arguments("SMALLINT", 100_000, "SMALLINT"),
                arguments("DATE", "0000-00-00", "DATE"),
                arguments("DECIMAL", new BigDecimal("1".repeat(32)), "DECFLOAT(34)"),
                arguments("DECIMAL", Double.NaN, "DECFLOAT(34)"),
                arguments("STRING(1)", "longer", "VARCHAR(4 OCTETS)"),
                arguments("STRING(300)", "x".repeat(300), "VARCHAR(1200 OCTETS)"),
                arguments("TEXT", "x", "CLOB(1073741824 OCTETS)"));
    }

    @ParameterizedTest
    @MethodSource("undeclarableDefaults")
    void aDefaultThatDb2CannotDeclareIsLeftOutAndOldRowsGetNull(
            String type, Object value, String expected) {
        Column source = Column.of("C", Db2Types.source(type)).notNull().withDefault(value);
        assertThat(column(source).inFilledTable()).hasToString("\"C\" " + expected);
    }

    @Test
    void onlyATimestampDefaultsToNow() {
        assertThat(
                        column(Column.of("C", ColumnType.timestamp(6)).withDefaultNow())
                                .inNewTable(false))
                .hasToString("\"C\" TIMESTAMP(6) DEFAULT CURRENT TIMESTAMP");
        assertThat(column(Column.of("C", ColumnType.DATE).withDefaultNow()).inNewTable(false))
                .hasToString("\"C\" DATE");
    }

    @Test
    void aKeyColumnIsNotNullAndHasNoDefault() {
        assertThat(column(Column.of("C", ColumnType.INTEGER).withDefault(7)).inNewTable(true))
                .hasToString("\"C\" INTEGER NOT NULL");
    }

    @Test
    void inATableWithRowsNotNullNeedsADefault() {
        assertThat(column(REQUIRED).inNewTable(false)).hasToString("\"C\" INTEGER NOT NULL");
        assertThat(column(REQUIRED).inFilledTable()).hasToString("\"C\" INTEGER");
        assertThat(column(REQUIRED.withDefault(7)).inFilledTable())
                .hasToString("\"C\" INTEGER NOT NULL DEFAULT 7");
    }

    @ParameterizedTest
    @CsvSource({
        "C=SMALLINT, SMALLINT",
        "c=SMALLINT, SMALLINT",
        "C=SMALLINT T.C=BIGINT, BIGINT",
        "C=SMALLINT T.C=BIGINT s.t.c=DOUBLE, DOUBLE",
        "D=SMALLINT OTHER.C=BIGINT OTHER.T.C=DOUBLE, INTEGER"
    })
    void theMostExactEntryOfColumnTypesGivesTheType(String entries, String expected) {
        String[] options =
                Arrays.stream(entries.split(" "))
                        .map(entry -> "sink.column-types." + entry)
                        .toArray(String[]::new);
        assertThat(column(REQUIRED, options).inNewTable(false))
                .hasToString("\"C\" " + expected + " NOT NULL");
    }

    @Test
    void aTypeFromTheUserGetsNoDefault() {
        assertThat(column(REQUIRED.withDefault(7), "sink.column-types.C=CHAR(3)").inNewTable(false))
                .hasToString("\"C\" CHAR(3) NOT NULL");
    }

    private static NewColumn column(Column source, String... options) {
        return new NewColumn(Db2Tables.NAME, source, config(options));
    }
}
