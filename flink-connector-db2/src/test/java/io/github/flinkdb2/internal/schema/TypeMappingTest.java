// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static io.github.flinkdb2.internal.sql.Db2Types.db2;
import static io.github.flinkdb2.internal.sql.Db2Types.source;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.field.SourceType;
import io.github.flinkdb2.internal.sql.Db2Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeMappingTest {
    private static final long AMPLE_ROOM = 1_000_000;

    @Test
    void sizesALobAsDebeziumsSourceTypeSays() {
        assertThat(TypeMapping.forSource(SourceType.parse("tinytext").stringType()))
                .hasToString("CLOB(1020 OCTETS)");
        assertThat(TypeMapping.forSource(SourceType.parse("MEDIUMBLOB").binaryType()))
                .hasToString("BLOB(16777215)");
        assertThat(SourceType.parse("TEXT").stringType()).isEqualTo(ColumnType.TEXT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    BOOLEAN          | BOOLEAN
                    SMALLINT         | SMALLINT
                    INTEGER          | INTEGER
                    BIGINT           | BIGINT
                    DECIMAL(31/10)   | DECIMAL(31,10)
                    DECIMAL(32/10)   | DECFLOAT(34)
                    DECIMAL(3/-2)    | DECIMAL(5,0)
                    DECIMAL(2/5)     | DECIMAL(5,5)
                    DECIMAL          | DECFLOAT(34)
                    REAL             | REAL
                    DOUBLE           | DOUBLE
                    STRING(0)        | VARCHAR(1 OCTETS)
                    STRING(10)       | VARCHAR(40 OCTETS)
                    STRING(8168)     | VARCHAR(32672 OCTETS)
                    STRING(8169)     | CLOB(32676 OCTETS)
                    STRING(2147483647) | CLOB(1073741824 OCTETS)
                    STRING           | VARCHAR(32672 OCTETS)
                    TEXT             | CLOB(1073741824 OCTETS)
                    BYTES(32672)     | VARBINARY(32672)
                    BYTES(32673)     | BLOB(32673)
                    BYTES            | BLOB(1073741824)
                    BLOB             | BLOB(1073741824)
                    DATE             | DATE
                    TIME             | TIME
                    TIMESTAMP(0)     | TIMESTAMP(0)
                    INSTANT(9)       | TIMESTAMP(9)
                    """)
    void createsATypeThatHoldsTheSourcesAndNeverWidensItAgain(String sourceType, String expected) {
        Db2Type created = TypeMapping.forSource(source(sourceType));

        assertThat(created).hasToString(expected);
        assertThat(TypeMapping.widen(created, source(sourceType), AMPLE_ROOM)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    SMALLINT               | INTEGER        | INTEGER
                    INTEGER                | BIGINT         | BIGINT
                    INTEGER                | DECIMAL(10/0)  | DECIMAL(10,0)
                    BIGINT                 | DECIMAL(20/0)  | DECIMAL(20,0)
                    INTEGER                | DECIMAL(4/2)   | DECIMAL(12,2)
                    INTEGER                | DOUBLE         | DECFLOAT(34)
                    DECIMAL(10/2)          | DECIMAL(10/4)  | DECIMAL(12,4)
                    DECIMAL(10/2)          | BIGINT         | DECIMAL(21,2)
                    DECIMAL(31/0)          | DECIMAL(5/1)   | DECFLOAT(34)
                    DECFLOAT(16)           | BIGINT         | DECFLOAT(34)
                    REAL                   | DOUBLE         | DOUBLE
                    DATE                   | TIMESTAMP(3)   | TIMESTAMP(3)
                    TIMESTAMP(3)           | INSTANT(6)     | TIMESTAMP(6)
                    VARCHAR(40)            | STRING(20)     | VARCHAR(80 OCTETS)
                    VARCHAR(40)            | TEXT           | VARCHAR(32672 OCTETS)
                    VARCHAR(5/CODEUNITS32) | TEXT           | VARCHAR(8168 CODEUNITS32)
                    CHARACTER(4)           | STRING(100)    | VARCHAR(400 OCTETS)
                    GRAPHIC(4)             | STRING(10)     | VARGRAPHIC(20 CODEUNITS16)
                    CLOB(40000)            | TEXT           | CLOB(1073741824 OCTETS)
                    BINARY(4)              | BYTES(300)     | VARBINARY(300)
                    BLOB(40000)            | BYTES(50000)   | BLOB(50000)
                    """)
    void widensOnceToATypeThatHoldsOldAndNewValues(
            String current, String sourceType, String expected) {
        Db2Type wider =
                TypeMapping.widen(db2(current), source(sourceType), AMPLE_ROOM).orElseThrow();

        assertThat(wider).hasToString(expected);
        assertThat(TypeMapping.widen(wider, source(sourceType), AMPLE_ROOM)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "BIGINT, SMALLINT",
        "INTEGER, DECIMAL(9/0)",
        "DECIMAL(12/4), DECIMAL(10/2)",
        "DECFLOAT(16), INTEGER",
        "DOUBLE, REAL",
        "TIMESTAMP(6), DATE",
        "VARCHAR(40), STRING(5)",
        "INTEGER, STRING",
        "VARCHAR(4), BIGINT",
        "VARCHAR(4), BLOB",
        "XML, TEXT",
        "SMALLINT, NULL"
    })
    void neverNarrowsOrLeavesTheFamily(String current, String sourceType) {
        assertThat(TypeMapping.widen(db2(current), source(sourceType), AMPLE_ROOM)).isEmpty();
    }

    @Test
    void growsAStringAsFarAsThereIsRoom() {
        assertThat(TypeMapping.widen(db2("VARCHAR(400)"), ColumnType.STRING, 620).orElseThrow())
                .hasToString("VARCHAR(1020 OCTETS)");
        assertThat(TypeMapping.widen(db2("CHARACTER(10)"), ColumnType.STRING, 10).orElseThrow())
                .hasToString("VARCHAR(16 OCTETS)");
        assertThat(TypeMapping.widen(db2("VARCHAR(2000)"), ColumnType.STRING, -980)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VARCHAR(41)",
                "VARCHAR(40/CODE_PAGE_OCTETS)",
                "VARCHAR(40/CODEUNITS32)",
                "VARGRAPHIC(9)",
                "CHARACTER(1)",
                "VARBINARY(7)",
                "DECIMAL(9/3)",
                "DECFLOAT(34)",
                "TIMESTAMP(3)",
                "BOOLEAN",
                "REAL",
                "TIME"
            })
    void doesNotWidenAColumnForATypeThatWasReadFromIt(String column) {
        assertThat(TypeMapping.widen(db2(column), db2(column).toColumnType(), AMPLE_ROOM))
                .isEmpty();
    }
}
