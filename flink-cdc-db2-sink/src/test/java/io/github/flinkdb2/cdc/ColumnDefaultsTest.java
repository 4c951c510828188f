// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnDefaultsTest {
    static Stream<Arguments> texts() {
        return Stream.of(
                        new String[][] {
                            {"", ""},
                            {"it''s", "it's"},
                            {"it\\'s", "it's"},
                            {"it's", "it's"},
                            {"''", "'"},
                            {"a\\\\b", "a\\b"},
                            {"a\\n\\t\\0\\Z\\q", "a\n\t\0\032q"},
                            {"100\\%\\_", "100\\%\\_"},
                            {"{\"a\":\"\"}", "{\"a\":\"\"}"},
                            {"it's \"\"so\"\"", "it's \"so\""},
                            {"_utf8mb4'ü''s'", "ü's"},
                            {"N'ü'", "ü"},
                            {"_latin1'u'", "u"},
                            {"n''a''", "n'a'"},
                            {"none (yet)", "none (yet)"},
                            {":-)", ":-)"},
                            {"::1", "::1"},
                            {"NULL", "NULL"},
                            {"'a\\b''s'::character varying(5)", "a\\b's"},
                            {"'new'::shop.\"State\"", "new"},
                            // What follows may be an expression, or has more than one reading.
                            {"a\"\"b", null},
                            {"ends in \\", null},
                            {"_latin1'ü'", null},
                            {"_utf16'ab'", null},
                            {"uuid()", null},
                            {"nextval('ids'::regclass)", null},
                            {"('a'::text || 'b'::text)", null},
                            {"(now())::text", null},
                            {"CURRENT_USER", null},
                            {"NULL::character varying", null}
                        })
                .map(pair -> Arguments.of(pair[0], pair[1]));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aTextIsReadAsItsDatabaseMeantIt(String text, String value) {
        assertThat(defaultOf(DataTypes.VARCHAR(40), text)).isEqualTo(value);
    }

    @Test
    void theTypeDecidesWhatALiteralMeans() {
        assertThat(defaultOf(DataTypes.CHAR(4), " a  ")).isEqualTo(" a");
        assertThat(defaultOf(DataTypes.INT(), "TRUE")).isEqualTo(true);
        assertThat(defaultOf(DataTypes.INT(), "'-1'::integer")).isEqualTo("-1");
        assertThat(defaultOf(DataTypes.BYTES(), "101")).isNull();
        assertThat(defaultOf(DataTypes.ARRAY(DataTypes.INT()), "'{1}'::integer[]")).isNull();
    }

    private static Object defaultOf(DataType type, String text) {
        return CdcTypes.columnOf(
                        org.apache.flink.cdc.common.schema.Column.physicalColumn(
                                "c", type, null, text))
                .getDefault();
    }
}
