// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes what Debezium puts into an old row of which the source logged only the key: null, the
 * column's default, or else the zero of its type. Flink's formats and Flink CDC pass these on.
 */
@Internal
public final class Fillers {
    private static final Set<Object> ZEROS =
            Set.of(
                    false,
                    LocalDate.EPOCH,
                    LocalTime.MIDNIGHT,
                    LocalDate.EPOCH.atStartOfDay(),
                    Instant.EPOCH);

    /** The zeros of decimals, intervals, dates and times that were left as text. */
    private static final Pattern ZERO_TEXT =
            Pattern.compile(
                    "0(\\.0+)?|AA==|P0Y0M0DT0H0M0S|1970-01-01Z?|(1970-01-01T)?00:00:00(\\.0+)?Z?");

    private static final Set<String> EMPTY_TEXT = Set.of("", "[]", "{}");

    private Fillers() {}

    /** Whether a value of a type that can be large may be a filler. */
    public static boolean isEmptyOrDefault(@Nullable Object value, Column column) {
        if (value == null
                || value == Change.ABSENT
                || Objects.deepEquals(value, column.getDefault())) {
            return true;
        }
        return value instanceof String
                ? ((String) value).length() <= 2 && EMPTY_TEXT.contains(value)
                : value instanceof byte[] && ((byte[]) value).length == 0;
    }

    /** Whether a value of any type may be a filler. */
    public static boolean mayBe(@Nullable Object value, Column column) {
        if (value == null || isEmptyOrDefault(value, column)) {
            return true;
        } else if (value instanceof Number) {
            return ((Number) value).doubleValue() == 0;
        } else if (value instanceof String) {
            // Each geometric type has a zero of its own, so a struct proves nothing.
            return ((String) value).startsWith("{") || ZERO_TEXT.matcher((String) value).matches();
        }
        return ZEROS.contains(value);
    }
}
