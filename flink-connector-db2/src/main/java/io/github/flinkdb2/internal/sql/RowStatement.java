// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.sql.Types;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A statement that writes one row, and how the row's values fill its markers. Immutable. */
@Internal
public final class RowStatement {
    public final SqlText text;

    /** For each marker, the position of its value in the row. */
    public final int[] markers;

    /** For each marker, the JDBC type of a null. It is empty for the user's own statement. */
    public final int[] nullTypes;

    /** A required column that the row has no value for. If set, the statement cannot insert. */
    public final @Nullable String lackedColumn;

    /** Selects the row, for an update that must tell whether it found one. */
    public final @Nullable RowStatement lookUp;

    /** What is sent in the place of this statement, if the table is organized by column. */
    public final @Nullable SetStatement set;

    /** The same statement for several rows at once, if it has such a form. */
    public final @Nullable MultiRowSql multiRow;

    RowStatement(SqlText text, int[] markers, int[] nullTypes) {
        this(text, markers, nullTypes, null, null, null, null);
    }

    private RowStatement(
            SqlText text,
            int[] markers,
            int[] nullTypes,
            @Nullable String lackedColumn,
            @Nullable RowStatement lookUp,
            @Nullable SetStatement set,
            @Nullable MultiRowSql multiRow) {
        this.multiRow = multiRow;
        this.set = set;
        this.lookUp = lookUp;
        this.text = text;
        this.markers = markers;
        this.nullTypes = nullTypes;
        this.lackedColumn = lackedColumn;
    }

    public static RowStatement ofUser(String text, int markers) {
        return new RowStatement(
                SqlText.ofUser(text), IntStream.range(0, markers).toArray(), new int[0]);
    }

    RowStatement lacking(String column, RowStatement query) {
        return new RowStatement(text, markers, nullTypes, column, query, set, null);
    }

    RowStatement checkedBy(RowStatement query) {
        return new RowStatement(text, markers, nullTypes, null, query, set, null);
    }

    RowStatement repeatedAs(MultiRowSql form) {
        return new RowStatement(text, markers, nullTypes, lackedColumn, lookUp, set, form);
    }

    RowStatement sentAs(SetStatement setForm) {
        return new RowStatement(text, markers, nullTypes, lackedColumn, lookUp, setForm, null);
    }

    /**
     * The row's value for a marker, counted from 0. A number becomes text if the marker is text.
     */
    public @Nullable Object valueOf(int marker, @Nullable Object[] row) {
        Object value = row[markers[marker]];
        return value instanceof Number
                        && marker < nullTypes.length
                        && nullTypes[marker] == Types.VARCHAR
                ? value.toString()
                : value;
    }
}
