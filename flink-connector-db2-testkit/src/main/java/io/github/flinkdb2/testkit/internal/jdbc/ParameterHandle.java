// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.SQLException;

/** The supported part of {@link java.sql.ParameterMetaData}. */
final class ParameterHandle {

    private final int[] types;

    ParameterHandle(int[] types) {
        this.types = types;
    }

    public int getParameterCount() {
        return types.length;
    }

    public int getParameterType(int index) throws SQLException {
        return types[offsetOf(index, types.length)];
    }

    static int offsetOf(int index, int count) throws SQLException {
        if (index < 1 || index > count) {
            throw SqlCode.BAD_ARGUMENT.error("parameter index " + index + " is out of range");
        }
        return index - 1;
    }
}
