// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import org.apache.flink.annotation.PublicEvolving;

/** How Debezium was told to write dates and times. */
@PublicEvolving
public enum TimePrecisionMode {
    /** Milliseconds up to 3 fraction digits, microseconds up to 6, else nanoseconds. */
    ADAPTIVE,
    /** Like {@link #ADAPTIVE}, except that a time of day is always in microseconds. */
    ADAPTIVE_TIME_MICROSECONDS,
    /** Always milliseconds. */
    CONNECT,
    MICROSECONDS,
    NANOSECONDS,
    /** ISO 8601 text, in which a local timestamp ends in Z too. */
    ISOSTRING,
    /** Objects with a field for the year, the month and so on. */
    STRUCTURED
}
