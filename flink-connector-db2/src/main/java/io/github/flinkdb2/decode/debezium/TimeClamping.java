// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.internal.field.FieldType;
import io.github.flinkdb2.internal.field.TemporalFields;
import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** Which dates and timestamps outside the years 1 to 9999 become Db2's highest or lowest value. */
@PublicEvolving
public enum TimeClamping {
    /** None of them. Each is a bad row. */
    NONE,
    /** PostgreSQL's {@code infinity} and {@code -infinity}. */
    INFINITE,
    /** Finite values too, including those that are out of range because their unit is wrong. */
    ALL;

    FieldType applyTo(FieldType type) {
        return this == NONE ? type : TemporalFields.clamped(type, this == ALL);
    }

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
