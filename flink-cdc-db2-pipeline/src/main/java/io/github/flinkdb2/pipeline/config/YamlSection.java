// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import io.github.flinkdb2.internal.config.OptionKeys;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/** The settings under one heading of a pipeline file, each as the text that was typed. */
@Internal
public final class YamlSection implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String file;
    private final String name;
    private final int line;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, Integer> lines = new HashMap<>();

    YamlSection(Path file, String name, int line) {
        this.file = file.toString();
        this.name = name;
        this.line = line;
    }

    void add(String key, String value, int keyLine) {
        Integer earlier = lines.put(key, keyLine);
        if (earlier != null) {
            throw error(key, "'" + key + "' is already set in line " + earlier + ". Remove one.");
        }
        values.put(key, value);
    }

    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Parses a value. If the parser throws IllegalArgumentException, the error gets the line. */
    public <V> Optional<V> get(String key, Function<String, V> parser) {
        try {
            return get(key).map(parser);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw error(key, key + ": " + e.getMessage());
        }
    }

    public String require(String key) {
        return require(key, Function.identity());
    }

    public <V> V require(String key, Function<String, V> parser) {
        return get(key, parser).orElseThrow(() -> error(name + " needs '" + key + "'."));
    }

    /** Passes the other settings to the setter one by one, so that an error gets its line. */
    public void forEachExcept(Collection<String> skipped, BiConsumer<String, String> setter) {
        values.forEach(
                (key, value) -> {
                    try {
                        if (!skipped.contains(key)) {
                            setter.accept(key, value);
                        }
                    } catch (IllegalArgumentException e) {
                        throw error(key, String.valueOf(e.getMessage()));
                    }
                });
    }

    /** The settings whose key starts with the prefix, with the prefix removed from each key. */
    public Map<String, String> withPrefix(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        values.forEach(
                (key, value) -> {
                    if (key.startsWith(prefix)) {
                        found.put(key.substring(prefix.length()), value);
                    }
                });
        return found;
    }

    /** Resolves a path against the folder of the pipeline file. */
    public Path resolve(String path) {
        return Path.of(file).toAbsolutePath().resolveSibling(path).normalize();
    }

    /** Refuses every other key. A known key that ends in {@code *} stands for a prefix. */
    public void allowOnly(Collection<String> known) {
        for (String key : values.keySet()) {
            if (known.stream().noneMatch(candidate -> covers(candidate, key))) {
                String nearest = OptionKeys.nearest(key, known);
                String problem = name + " has no setting '" + key + "'.";
                throw error(key, problem + " The nearest is '" + nearest + "'.");
            }
        }
    }

    private static boolean covers(String known, String key) {
        return known.endsWith("*")
                ? key.startsWith(known.substring(0, known.length() - 1))
                : key.equals(known);
    }

    public ConfigException error(String message) {
        return errorAt(file, line, message);
    }

    public ConfigException error(String key, String message) {
        return errorAt(file, lines.getOrDefault(key, line), message);
    }

    static ConfigException errorAt(Object file, int line, String message) {
        return new ConfigException(file + ":" + line + ": " + message);
    }
}
