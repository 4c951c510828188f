// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import org.apache.flink.annotation.PublicEvolving;

/** How Debezium was told to write MySQL's BIGINT UNSIGNED. */
@PublicEvolving
public enum BigintUnsignedHandlingMode {
    /** A JSON number, which turns negative from 2 to the power of 63. */
    LONG,
    /** In base64, whatever the mode of decimals is. */
    PRECISE
}
