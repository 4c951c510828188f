// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.util.Arrays;
import java.util.Optional;

/**
 * A Db2 type that Derby lacks. Derby keeps it in a VARCHAR whose length says which type it is. The
 * catalog and the relay report the Db2 type, and the column holds what the driver sent, as text.
 */
enum LuwType {
    BOOLEAN("BOOLEAN", 2436, 1, 0, 0),
    DECFLOAT_16("DECFLOAT(16)", 996, 8, 0, 0),
    DECFLOAT_34("DECFLOAT(34)", 996, 16, 0, 0),
    GRAPHIC("GRAPHIC(4)", 468, 4, 0, 1200),
    VARGRAPHIC("VARGRAPHIC(4)", 464, 4, 0, 1200),
    DBCLOB("DBCLOB(400)", 412, 400, 0, 1200),
    BINARY("BINARY(4)", 912, 4, 0, 0),
    VARBINARY("VARBINARY(4)", 908, 4, 0, 0),
    TIMESTAMP_0("TIMESTAMP(0)", 392, 19, 0, 1208),
    TIMESTAMP_3("TIMESTAMP(3)", 392, 23, 3, 1208),
    TIMESTAMP_12("TIMESTAMP(12)", 392, 32, 12, 1208),
    XML("XML", 988, 0, 0, 1208);

    private static final int FIRST_DERBY_LENGTH = 31_001;

    final String spelling;
    final int sqlType;
    final int length;
    final int scale;
    final int codePage;

    LuwType(String spelling, int sqlType, int length, int scale, int codePage) {
        this.spelling = spelling;
        this.sqlType = sqlType;
        this.length = length;
        this.scale = scale;
        this.codePage = codePage;
    }

    static Optional<LuwType> ofDerbyLength(int length) {
        return Arrays.stream(values()).filter(type -> type.derbyLength() == length).findAny();
    }

    /** Replaces these types in a CREATE TABLE or in casts. */
    static String translate(String sql) {
        String translated = sql.replace(" CODEUNITS16)", ")");
        for (LuwType type : values()) {
            translated =
                    translated.replace(" " + type.spelling, " VARCHAR(" + type.derbyLength() + ")");
        }
        return translated;
    }

    String typeName() {
        return spelling.replaceFirst("\\(.*", "");
    }

    int precision() {
        return this == DECFLOAT_16 ? 16 : this == DECFLOAT_34 ? 34 : 0;
    }

    private int derbyLength() {
        return FIRST_DERBY_LENGTH + ordinal();
    }
}
