// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.options.Db2SinkOptions;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.MemorySize;

/** Finds the declared option for a key that a user typed. */
@Internal
public final class OptionKeys {
    private static final List<ConfigOption<?>> ALL = declaredOptions();
    private static final List<ConfigOption<?>> MAPS =
            List.of(Db2SinkOptions.PROPERTIES, Db2SinkOptions.COLUMN_TYPES);

    private OptionKeys() {}

    /** Every option of the sink, in the order of declaration. */
    public static List<ConfigOption<?>> all() {
        return ALL;
    }

    /** Sets an option from text. Refuses an unknown key or a value of the wrong type. */
    public static void set(Configuration options, String key, String value) {
        ConfigOption<?> option = optionFor(key);
        checkArgument(value != null, "The value for %s is null.", key);
        if (MAPS.contains(option)) {
            setEntries(options, option, key, value);
            return;
        }
        // Flink reads a bare number as milliseconds, but users of other sinks may mean seconds.
        checkArgument(
                !key.endsWith("timeout") || !value.strip().matches("[0-9]+"),
                "Give %s with its unit, such as %s s.",
                key,
                value.strip());
        boolean isEnum =
                option.defaultValue() instanceof Enum || option.equals(Db2SinkOptions.TRUNCATES);
        Configuration typed = new Configuration();
        typed.setString(option.key(), isEnum ? value.trim().replace('_', '-') : value);
        try {
            typed.get(option);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + value + "' is not a value for " + key + ". " + expectation(option, e));
        }
        options.addAll(typed);
    }

    /** Stores a map as one key per entry, as Flink ignores such keys if the whole map is set. */
    private static void setEntries(
            Configuration options, ConfigOption<?> option, String key, String value) {
        if (!key.equals(option.key())) {
            options.setString(key, value);
            return;
        }
        try {
            Map<?, ?> entries = (Map<?, ?>) Configuration.fromMap(Map.of(key, value)).get(option);
            entries.forEach(
                    (name, entry) -> options.setString(key + "." + name, String.valueOf(entry)));
        } catch (IllegalArgumentException e) {
            // The value and the cause are left out, as they may hold a password.
            throw new IllegalArgumentException(
                    String.format(
                            "Give each entry of %s as an option of its own, named %s.NAME.",
                            key, key));
        }
    }

    private static String expectation(ConfigOption<?> option, IllegalArgumentException failure) {
        Object example = option.defaultValue();
        if (example instanceof Duration) {
            return "Give a time with its unit, such as 500 ms or 30 s.";
        } else if (example instanceof MemorySize) {
            return "Give a size with its unit, such as 16 mb.";
        } else if (example instanceof Integer) {
            return "Give a whole number.";
        } else if (example instanceof Boolean) {
            return "Give true or false.";
        }
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        String message = String.valueOf(cause.getMessage());
        return message.substring(Math.max(0, message.indexOf("Expected one of")));
    }

    private static ConfigOption<?> optionFor(String key) {
        for (ConfigOption<?> option : ALL) {
            if (option.key().equals(key)
                    || (MAPS.contains(option) && key.startsWith(option.key() + "."))) {
                return option;
            }
            for (FallbackKey fallback : option.fallbackKeys()) {
                if (fallback.getKey().equals(key)) {
                    return option;
                }
            }
        }
        List<String> keys = ALL.stream().map(ConfigOption::key).collect(Collectors.toList());
        throw new IllegalArgumentException(
                "Unknown option '" + key + "'. Did you mean '" + nearest(key, keys) + "'?");
    }

    /** Returns the known key that is most similar to a mistyped one. */
    public static String nearest(String key, Collection<String> known) {
        String typed = key.substring(0, Math.min(key.length(), 100)).toLowerCase(Locale.ROOT);
        return Collections.min(known, Comparator.comparingInt(each -> distance(typed, each)));
    }

    /** The edit distance, or 0 if {@code from} is the start or the last parts of {@code to}. */
    private static int distance(String from, String to) {
        if (to.endsWith("." + from) || to.startsWith(from)) {
            return 0;
        }
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    private static List<ConfigOption<?>> declaredOptions() {
        List<ConfigOption<?>> options = new ArrayList<>();
        for (Field field : Db2SinkOptions.class.getFields()) {
            try {
                options.add((ConfigOption<?>) field.get(null));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
        return List.copyOf(options);
    }
}
