// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * A statement for Db2, with its parameter values if they are known. Sessions accept only this type,
 * and its constructor is package-private, which keeps all of the sink's SQL in this package.
 */
@Internal
public final class SqlText {
    private final String text;
    private final List<Object> parameters;

    SqlText(String text, Object... parameters) {
        this.text = text;
        this.parameters = List.of(parameters);
    }

    /** For a statement that the user wrote. */
    public static SqlText ofUser(String text) {
        return new SqlText(text);
    }

    public List<Object> parameters() {
        return parameters;
    }

    @Override
    public String toString() {
        return text;
    }
}
