// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static io.github.flinkdb2.internal.sql.Db2Types.db2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.sql.Db2Column;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueConverterTest {
    private final AtomicInteger losses = new AtomicInteger();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    BOOLEAN        | int       | 1                     | true
                    BOOLEAN        | text      | FALSE                 | false
                    SMALLINT       | boolean   | true                  | 1
                    SMALLINT       | long      | -32768                | -32768
                    INTEGER        | decimal   | 12.000                | 12
                    INTEGER        | double    | 1e9                   | 1000000000
                    INTEGER        | text      | 007                   | 7
                    BIGINT         | decimal   | -9223372036854775808  | -9223372036854775808
                    BIGINT         | decimal   | 0E+999999999          | 0
                    DECIMAL(20/0)  | decimal   | 18446744073709551615  | 18446744073709551615
                    DECIMAL(8/4)   | decimal   | -12.34                | -12.3400
                    DECIMAL(2/2)   | int       | 0                     | 0.00
                    DECIMAL(4/2)   | decimal   | 1.2300                | 1.23
                    DECIMAL(4/2)   | float     | 0.1                   | 0.10
                    DECFLOAT(34)   | double    | 1e300                 | 1.0E+300
                    DECFLOAT(34)   | double    | NaN                   | NaN
                    DECFLOAT(16)   | decimal   | 100000000000000000000 | 1.000000000000000E+20
                    REAL           | double    | 0.1                   | 0.1
                    REAL           | double    | 0.10000000149011612   | 0.1
                    REAL           | int       | 16777216              | 1.6777216E7
                    DOUBLE         | float     | 0.1                   | 0.1
                    DOUBLE         | decimal   | 12.34                 | 12.34
                    VARCHAR(8)     | text      | 😀😀                  | 😀😀
                    VARCHAR(2/CODEUNITS32) | text | 😀😀               | 😀😀
                    VARGRAPHIC(2)  | text      | 一二                  | 一二
                    VARCHAR(3)     | text      | 'a  '                 | 'a  '
                    CHARACTER(2)   | text      | 'ab   '               | ab
                    VARCHAR(9)     | decimal   | 1E+3                  | 1000
                    VARCHAR(30)    | timestamp | 2024-03-10T02:30      | 2024-03-10T02:30:00
                    DATE           | text      | 2024-02-29            | 2024-02-29
                    DATE           | timestamp | 0001-01-01T00:00      | 0001-01-01
                    TIME           | text      | 23:59:59              | 23:59:59
                    TIMESTAMP(0)   | date      | 9999-12-31            | 9999-12-31T00:00
                    TIMESTAMP(6)   | text      | 2024-03-10 02:30:00.5 | 2024-03-10T02:30:00.500
                    TIMESTAMP(6)   | text      | 2024-02-29T20:00:00Z  | 2024-03-01T04:00
                    TIMESTAMP(12)  | instant   | 1970-01-01T00:00:00.000000001Z | 1970-01-01T08:00:00.000000001
                    """)
    void keepsAValueThatFits(String type, String kind, String value, String stored) {
        assertThat(column(type).convert(parse(kind, value))).hasToString(stored);
        assertThat(key(type).convert(parse(kind, value))).hasToString(stored);
        assertThat(losses).hasValue(0);
    }

    @ParameterizedTest
    @Timeout(30)
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    DECIMAL(4/2) | decimal   | 99.999                     | 99.99
                    DECIMAL(4/2) | decimal   | -1.239                     | -1.23
                    DECIMAL(4/2) | decimal   | 1E-999999999               | 0.00
                    DECFLOAT(16) | decimal   | 1.23456789012345678        | 1.234567890123456
                    TIME         | time      | 12:00:00.999               | 12:00
                    TIMESTAMP(3) | timestamp | 1969-12-31T23:59:59.999999 | 1969-12-31T23:59:59.999
                    """)
    void cutsAndReportsExcessFractionDigitsButNeverOfAKey(
            String type, String kind, String value, String stored) {
        assertThat(column(type).convert(parse(kind, value))).hasToString(stored);
        assertThat(losses).hasValue(1);
        assertThatThrownBy(() -> key(type).convert(parse(kind, value)))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("a key is never shortened");
    }

    @ParameterizedTest
    @Timeout(30)
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    BOOLEAN       | int       | 2                    | is not a value of BOOLEAN
                    SMALLINT      | int       | 32768                | does not fit SMALLINT
                    INTEGER       | long      | -2147483649          | does not fit INTEGER
                    INTEGER       | decimal   | 1.5                  | does not fit INTEGER
                    INTEGER       | text      | twelve               | is not a value of INTEGER
                    INTEGER       | date      | 2024-02-29           | is not a value of INTEGER
                    BIGINT        | decimal   | 9223372036854775808  | does not fit BIGINT
                    BIGINT        | decimal   | 1E+999999999         | does not fit BIGINT
                    DECIMAL(4/2)  | int       | 100                  | does not fit DECIMAL(4,2)
                    DECIMAL(4/2)  | decimal   | 1E+999999999         | does not fit DECIMAL(4,2)
                    DECFLOAT(16)  | long      | 12345678901234567    | more digits than DECFLOAT(16)
                    DECFLOAT(34)  | decimal   | 1E+7000              | does not fit DECFLOAT(34)
                    REAL          | double    | 3.141592653589793    | does not fit REAL
                    REAL          | double    | 1e300                | does not fit REAL
                    REAL          | int       | 16777217             | does not fit REAL
                    DOUBLE        | long      | 9007199254740993     | does not fit DOUBLE
                    DOUBLE        | decimal   | 1E-400               | does not fit DOUBLE
                    DOUBLE        | double    | NaN                  | use a DECFLOAT column
                    DOUBLE        | text      | -Infinity            | use a DECFLOAT column
                    VARCHAR(7)    | text      | 😀😀                 | takes 8 bytes
                    VARCHAR(2)    | text      | 'ab '                | takes 3 bytes
                    VARCHAR(1/CODEUNITS32) | text | ab               | takes 2 code units
                    VARGRAPHIC(3) | text      | 😀😀                 | takes 4 code units
                    VARCHAR(9)    | bytes     | cafe                 | is not a value of VARCHAR
                    VARBINARY(1)  | bytes     | cafe                 | takes 2 bytes
                    VARBINARY(9)  | text      | cafe                 | is not a value of VARBINARY
                    DATE          | timestamp | 2024-02-29T00:00:01  | is not a value of DATE
                    DATE          | text      | 2023-02-29           | is not a value of DATE
                    DATE          | date      | 0000-12-31           | outside of Db2's years
                    DATE          | date      | 1582-10-10           | would be moved by IBM's driver
                    TIME          | long      | 1000                 | is not a value of TIME
                    TIMESTAMP(6)  | instant   | 9999-12-31T20:00:00Z | outside of Db2's years
                    TIMESTAMP(6)  | long      | 86400000             | is not a value of TIMESTAMP(6)
                    OTHER         | text      | a                    | user-defined type
                    """)
    void refusesAValueThatWouldChange(String type, String kind, String value, String problem) {
        assertThatThrownBy(() -> column(type).convert(parse(kind, value)))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void refusesHalfOfASurrogatePair(int half) {
        assertThatThrownBy(() -> column("CLOB(99)").convert("a" + "😀".charAt(half)))
                .hasMessageContaining("half of a surrogate pair");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void measuresShortAndLongTextAlike(int length) {
        ValueConverter column = column("CLOB(" + (length + 1) + ")");
        String ascii = "a".repeat(length);

        assertThat(column.convert(ascii + "?")).isEqualTo(ascii + "?");
        assertThatThrownBy(() -> column.convert(ascii + "é"))
                .hasMessageContaining((length + 2) + " bytes");
        assertThatThrownBy(() -> column.convert(ascii + "😀".charAt(0)))
                .hasMessageContaining("half of a surrogate pair");
    }

    @Test
    void takesNullOnlyWhereTheColumnDoes() {
        assertThat(column("INTEGER").convert(null)).isNull();
        assertThatThrownBy(() -> key("INTEGER").convert(null)).hasMessageContaining("SQLCODE -407");
    }

    private ValueConverter column(String type) {
        return converter(type, true, losses::incrementAndGet);
    }

    private static ValueConverter key(String type) {
        return converter(type, false, null);
    }

    private static ValueConverter converter(String type, boolean nullable, Runnable onLoss) {
        return new ValueConverter(
                new Db2Column("C", db2(type), nullable, Db2Column.Filling.NONE),
                ZoneOffset.ofHours(8),
                onLoss);
    }

    private static Object parse(String kind, String text) {
        return switch (kind) {
            case "boolean" -> Boolean.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "decimal" -> new BigDecimal(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "bytes" -> HexFormat.of().parseHex(text);
            case "date" -> LocalDate.parse(text);
            case "time" -> LocalTime.parse(text);
            case "timestamp" -> LocalDateTime.parse(text);
            case "instant" -> Instant.parse(text);
            default -> text;
        };
    }
}
