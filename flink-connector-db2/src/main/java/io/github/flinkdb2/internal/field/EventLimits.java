// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import org.apache.flink.annotation.Internal;

/** Limits on one event, all above what real sources send. Its size is an option. */
@Internal
public final class EventLimits {
    /** MySQL's own limit, and the highest among Debezium's sources. */
    public static final int COLUMNS = 4096;

    public static final int NESTING = 200;

    /** Characters of a number, written out or in base64. */
    public static final int NUMBER_LENGTH = 1000;

    /** Past what DECFLOAT(34) holds. Arithmetic on 1e999999999 would not end. */
    static final int EXPONENT = 10_000;

    private EventLimits() {}
}
