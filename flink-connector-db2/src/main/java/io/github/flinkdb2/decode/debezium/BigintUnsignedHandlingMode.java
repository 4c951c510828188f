// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import org.apache.flink.annotation.PublicEvolving;

/** How Debezium was told to write MySQL's BIGINT UNSIGNED. */
@PublicEvolving
public enum BigintUnsignedHandlingMode {
    /** A JSON number, in which values of 2^63 and above appear as negative. */
    LONG,
    /** Base64, regardless of {@code decimal.handling.mode}. */
    PRECISE
}
