// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Parses the format in which Debezium writes instants, such as 2024-02-29T04:34:56.123456Z. The
 * JDK's formatter would take about as long as decoding the rest of the event.
 */
@Internal
public final class UtcText {
    private static final String TEMPLATE = "0000-00-00T00:00:00.000000000";
    private static final int FRACTION = TEMPLATE.indexOf('.') + 1;

    private UtcText() {}

    /** Returns null for text in any other format. */
    public static @Nullable Instant parse(String text) {
        int end = text.length() - 1;
        if (end < FRACTION - 1 || end > TEMPLATE.length() || text.charAt(end) != 'Z') {
            return null;
        }
        for (int i = 0; i < end; i++) {
            char c = text.charAt(i);
            if (TEMPLATE.charAt(i) == '0' ? c < '0' || c > '9' : c != TEMPLATE.charAt(i)) {
                return null;
            }
        }
        int nanos = 0;
        for (int i = FRACTION; i < TEMPLATE.length(); i++) {
            nanos = nanos * 10 + (i < end ? text.charAt(i) - '0' : 0);
        }
        return LocalDateTime.of(
                        pair(text, 0) * 100 + pair(text, 2),
                        pair(text, 5),
                        pair(text, 8),
                        pair(text, 11),
                        pair(text, 14),
                        pair(text, 17),
                        nanos)
                .toInstant(ZoneOffset.UTC);
    }

    private static int pair(String text, int at) {
        return (text.charAt(at) - '0') * 10 + text.charAt(at + 1) - '0';
    }
}
