// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A column as Db2's catalog describes it. */
@Internal
public final class Db2Column {

    /** Where the value comes from when an insert gives none. */
    public enum Filling {
        NONE,
        DEFAULT,
        GENERATED_BY_DEFAULT,
        GENERATED_ALWAYS,
        IDENTITY_BY_DEFAULT,
        IDENTITY_ALWAYS
    }

    private final String name;
    private final Db2Type type;
    private final boolean nullable;
    private final Filling filling;
    private final boolean oracleMode;

    public Db2Column(String name, Db2Type type, boolean nullable, Filling filling) {
        this(name, type, nullable, filling, false);
    }

    private Db2Column(
            String name, Db2Type type, boolean nullable, Filling filling, boolean oracleMode) {
        this.oracleMode = oracleMode;
        this.name = name;
        this.type = type;
        this.nullable = nullable;
        this.filling = filling;
    }

    public String name() {
        return name;
    }

    Db2Column withName(String newName) {
        return new Db2Column(newName, type, nullable, filling, oracleMode);
    }

    Db2Column inOracleMode() {
        return new Db2Column(name, type, nullable, filling, true);
    }

    /** Whether the column's text follows Oracle's rules, by which an empty string is NULL. */
    public boolean isInOracleMode() {
        return oracleMode;
    }

    String sql() {
        return TableName.quote(name);
    }

    public Db2Type type() {
        return type;
    }

    public boolean isNullable() {
        return nullable;
    }

    public boolean isWritable() {
        return filling != Filling.GENERATED_ALWAYS && filling != Filling.IDENTITY_ALWAYS;
    }

    public boolean isIdentity() {
        return filling == Filling.IDENTITY_ALWAYS || filling == Filling.IDENTITY_BY_DEFAULT;
    }

    /** Whether an insert must give a value. */
    public boolean isRequired() {
        return !nullable && filling == Filling.NONE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Db2Column)) {
            return false;
        }
        Db2Column that = (Db2Column) other;
        return name.equals(that.name)
                && type.equals(that.type)
                && nullable == that.nullable
                && filling == that.filling;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
