// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A schema and a table in it, as the catalog spells them. */
@Internal
public final class TableName {

    public final String schema;
    public final String name;

    public TableName(String schema, String name) {
        this.schema = schema;
        this.name = name;
    }

    public String sql() {
        return Tokens.quote(schema) + "." + Tokens.quote(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableName
                && ((TableName) other).schema.equals(schema)
                && ((TableName) other).name.equals(name);
    }

    @Override
    public int hashCode() {
        return 31 * schema.hashCode() + name.hashCode();
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
