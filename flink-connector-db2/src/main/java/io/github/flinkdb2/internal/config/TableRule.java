// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import io.github.flinkdb2.change.TableId;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A setting for the source tables whose full name matches a pattern. */
@Internal
public final class TableRule<V> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Pattern pattern;
    private final V value;

    public TableRule(String regex, V value) {
        try {
            this.pattern = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "The table pattern '"
                            + regex
                            + "' is not a regular expression: "
                            + e.getDescription()
                            + ". Use .* for any text.");
        }
        this.value = value;
    }

    /** The match on the table's full name or, where that has three parts, on schema.table. */
    public @Nullable Matcher match(TableId table) {
        Matcher matcher = pattern.matcher(table.toString());
        if (matcher.matches()) {
            return matcher;
        }
        boolean matchesInSchema =
                table.getSchema() != null
                        && matcher.reset(table.getSchema() + "." + table.getTable()).matches();
        return matchesInSchema ? matcher : null;
    }

    public int groupCount() {
        return pattern.matcher("").groupCount();
    }

    public V value() {
        return value;
    }
}
