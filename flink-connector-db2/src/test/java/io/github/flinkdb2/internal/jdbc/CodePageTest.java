// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.sql.Db2Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodePageTest {
    @ParameterizedTest
    @CsvSource({
        "0, é€中😀, é€中😀",
        "819, é€?, é\\u20ac?",
        "923, é€😀, é€\\ud83d\\ude00",
        "1252, €中, €\\u4e2d",
        "1386, 中한, 中\\ud55c",
        "9999, aé, a\\u00e9"
    })
    void escapesWhatTheCodePageLacks(int number, String text, String expected) {
        assertThat(new CodePage(Db2Types.db2("VARCHAR(9)").inCodePage(number)).escape(text))
                .isEqualTo(expected);
    }
}
