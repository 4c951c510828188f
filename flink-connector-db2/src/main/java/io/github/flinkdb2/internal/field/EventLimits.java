// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import org.apache.flink.annotation.Internal;

/** Limits on one event, all above what real sources send. An option limits its total size. */
@Internal
public final class EventLimits {
    /** MySQL's own limit, and the highest among Debezium's sources. */
    public static final int COLUMNS = 4096;

    public static final int NESTING = 200;

    /** The most characters in a number, as digits or as base64. */
    public static final int NUMBER_LENGTH = 1000;

    /** Above the range of DECFLOAT(34). Without a limit, arithmetic on 1e999999999 would hang. */
    static final int EXPONENT = 10_000;

    private EventLimits() {}
}
