// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.util.Arrays;

/**
 * The forms in which the driver sends a value, with DRDA's number for each when it allows nulls.
 */
enum WireType {
    INTEGER(0x03),
    SMALLINT(0x05),
    DOUBLE(0x0B),
    REAL(0x0D),
    DECIMAL(0x0F),
    BIGINT(0x17),
    DATE(0x21),
    TIME(0x23),
    TIMESTAMP(0x25),
    BIT_DATA(0x29),
    UTF_16(0x39),
    UTF_8(0x3F),
    DECFLOAT(0xBB),
    BOOLEAN(0xBF),
    VARBINARY(0xC3),
    XML(0xC7),
    BLOB(0xC9),
    DBCLOB(0xCD),
    CLOB(0xCF);

    final int code;

    WireType(int code) {
        this.code = code;
    }

    static WireType of(int code) {
        return Arrays.stream(values())
                .filter(type -> type.code == code)
                .findAny()
                .orElseThrow(
                        () -> new IllegalStateException("Unknown DRDA type %02X.".formatted(code)));
    }

    /** Whether the value comes in a frame of its own, and the row has only its length. */
    boolean isLarge() {
        return this == XML || this == BLOB || this == DBCLOB || this == CLOB;
    }
}
