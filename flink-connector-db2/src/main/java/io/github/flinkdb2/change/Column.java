// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** A column of a source table. Immutable. */
@PublicEvolving
public final class Column implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final ColumnType type;
    private final boolean nullable;
    private final @Nullable Object defaultValue;
    private final boolean defaultsToNow;

    private Column(
            String name,
            ColumnType type,
            boolean nullable,
            @Nullable Object defaultValue,
            boolean defaultsToNow) {
        this.name = requireNonNull(name, "name");
        this.type = requireNonNull(type, "type");
        this.nullable = nullable;
        this.defaultValue = defaultValue;
        this.defaultsToNow = defaultsToNow;
    }

    /** A nullable column with no default. */
    public static Column of(String name, ColumnType type) {
        return new Column(name, type, true, null, false);
    }

    public Column notNull() {
        return new Column(name, type, false, defaultValue, defaultsToNow);
    }

    /** Returns a copy with a constant default, of one of the classes that {@link Change} lists. */
    public Column withDefault(@Nullable Object value) {
        return new Column(name, type, nullable, value, false);
    }

    /** Returns a copy with the current timestamp as its default. */
    public Column withDefaultNow() {
        return new Column(name, type, nullable, null, true);
    }

    public Column withName(String newName) {
        return new Column(newName, type, nullable, defaultValue, defaultsToNow);
    }

    public String getName() {
        return name;
    }

    public ColumnType getType() {
        return type;
    }

    public boolean isNullable() {
        return nullable;
    }

    public @Nullable Object getDefault() {
        return defaultValue;
    }

    public boolean defaultsToNow() {
        return defaultsToNow;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Column)) {
            return false;
        }
        Column that = (Column) other;
        return name.equals(that.name)
                && type.equals(that.type)
                && nullable == that.nullable
                && Objects.deepEquals(defaultValue, that.defaultValue)
                && defaultsToNow == that.defaultsToNow;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type, nullable);
    }

    @Override
    public String toString() {
        return name + " " + type + (nullable ? "" : " NOT NULL");
    }
}
