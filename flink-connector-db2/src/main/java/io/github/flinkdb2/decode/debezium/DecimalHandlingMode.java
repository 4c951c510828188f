// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import org.apache.flink.annotation.PublicEvolving;

/** How Debezium was told to write decimals. */
@PublicEvolving
public enum DecimalHandlingMode {
    /** The unscaled value, in base64. */
    PRECISE,
    /** A JSON number. */
    DOUBLE,
    /** The digits, as a string. */
    STRING
}
