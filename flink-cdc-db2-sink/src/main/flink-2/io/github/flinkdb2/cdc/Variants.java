// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.variant.Variant;

/** The type VARIANT, which came with Flink CDC 3.6. */
final class Variants {
    private Variants() {}

    static boolean isVariant(DataType type) {
        return type.is(DataTypeRoot.VARIANT);
    }

    static String toJson(Object variant) {
        return ((Variant) variant).toJson();
    }
}
