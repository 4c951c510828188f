// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/** Parsers for {@link YamlSection#get(String, Function)}. Their errors say what they expected. */
@Internal
public final class ValueParsers {

    public static Function<String, Long> number(long min, long max) {
        return text -> {
            String expected =
                    "'" + text + "' is not a whole number from " + min + " to " + max + ".";
            try {
                long value = Long.parseLong(text.trim());
                checkArgument(value >= min && value <= max, expected);
                return value;
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException(expected, e);
            }
        };
    }

    public static Function<String, Integer> integer(int min, int max) {
        return number(min, max).andThen(Long::intValue);
    }

    /** Accepts a choice in any letter case, and returns it in lower case. */
    public static Function<String, String> oneOf(String... choices) {
        return text -> {
            String value = text.trim().toLowerCase(Locale.ROOT);
            checkArgument(
                    List.of(choices).contains(value),
                    "'%s' is none of %s.",
                    text,
                    String.join(", ", choices));
            return value;
        };
    }

    public static Function<String, Boolean> flag() {
        return oneOf("true", "false").andThen(Boolean::valueOf);
    }

    public static Function<String, List<String>> names() {
        return text -> {
            List<String> names = List.of(text.trim().split("\\s*,\\s*", -1));
            checkArgument(!names.contains(""), "'%s' has an empty name.", text);
            return names;
        };
    }

    private ValueParsers() {}
}
