// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A schema and a table in it, as the catalog spells them. */
@Internal
public final class QualifiedName {

    public final String schema;
    public final String name;

    public QualifiedName(String schema, String name) {
        this.schema = schema;
        this.name = name;
    }

    public String sql() {
        return SqlTokens.quote(schema) + "." + SqlTokens.quote(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QualifiedName
                && ((QualifiedName) other).schema.equals(schema)
                && ((QualifiedName) other).name.equals(name);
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
