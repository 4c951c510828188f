// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import io.github.flinkdb2.change.TableId;
import java.io.Serializable;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.annotation.Internal;

/** A regular expression for source tables. Every setting that names tables uses this class. */
@Internal
public final class TableMatcher implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Pattern pattern;

    /** The flags are those of {@link Pattern}. */
    public TableMatcher(String regex, int flags) {
        try {
            this.pattern = Pattern.compile(regex, flags);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "The table pattern '"
                            + regex
                            + "' is not a regular expression: "
                            + e.getDescription()
                            + ". Use .* for any text.",
                    e);
        }
    }

    public TableMatcher(Pattern pattern) {
        this.pattern = pattern;
    }

    public TableMatcher(String regex) {
        this(regex, 0);
    }

    /** Matches the table's full name or, if that has three parts, also schema.table. */
    public Optional<MatchResult> match(TableId table) {
        Matcher matcher = pattern.matcher(table.toString());
        boolean matches = matcher.matches();
        if (!matches && table.getSchema() != null) {
            matches = matcher.reset(table.getSchema() + "." + table.getTable()).matches();
        }
        return matches ? Optional.of(matcher) : Optional.empty();
    }

    public boolean matches(TableId table) {
        return match(table).isPresent();
    }

    public int groupCount() {
        return pattern.matcher("").groupCount();
    }
}
