// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The database's configuration parameters, by their names in lower case, such as {@code locklist}.
 * Writing needs no privilege on them, so callers must cope with each one being absent.
 */
@Internal
public final class ServerSettings {
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> automatic = new HashSet<>();
    private final @Nullable String whyUnknown;

    /** Starts with no parameters. */
    public ServerSettings() {
        this.whyUnknown = null;
    }

    /** Stands for the parameters that Db2 refused to show. */
    public ServerSettings(SqlFailure refusal) {
        this.whyUnknown = refusal.cause();
    }

    /** Adds a row of {@link SessionSql#SETTINGS}. Of a cluster's members, the first one counts. */
    public void add(String name, @Nullable String value, @Nullable String flags) {
        String key = name.strip().toLowerCase(Locale.ROOT);
        if (value == null || value.isBlank() || values.containsKey(key)) {
            return;
        }
        values.put(key, value.strip());
        if (flags != null && flags.strip().equalsIgnoreCase("AUTOMATIC")) {
            automatic.add(key);
        }
    }

    /** Db2's error, if it refused to show the parameters. */
    public Optional<String> whyUnknown() {
        return Optional.ofNullable(whyUnknown);
    }

    public Optional<String> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Whether the parameter is known to have this value, in any case. */
    public boolean is(String name, String value) {
        return value.equalsIgnoreCase(values.get(name));
    }

    public OptionalLong number(String name) {
        String value = values.getOrDefault(name, "");
        return value.matches("-?\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(value))
                : OptionalLong.empty();
    }

    /** Whether the parameter is set to AUTOMATIC. Its value is then the one that Db2 chose last. */
    public boolean isAutomatic(String name) {
        return automatic.contains(name);
    }
}
