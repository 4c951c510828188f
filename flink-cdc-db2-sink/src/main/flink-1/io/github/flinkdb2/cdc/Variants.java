// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import org.apache.flink.cdc.common.types.DataType;

/** The type VARIANT, which Flink CDC 3.5 does not have. */
final class Variants {
    private Variants() {}

    static boolean isVariant(DataType type) {
        return false;
    }

    static String toJson(Object variant) {
        throw new UnsupportedOperationException("Flink CDC 3.5 has no VARIANT.");
    }
}
