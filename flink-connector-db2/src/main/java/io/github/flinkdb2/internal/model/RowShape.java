// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What many rows have in common: where they are written, their columns, their key and their
 * placement. A shape is announced once, and rows refer to it by an id derived from its content.
 */
@Internal
public abstract class RowShape {
    private final String source;
    private final List<Column> columns;
    private final int[] key;
    private final Placement placement;

    RowShape(String source, List<Column> columns, int[] key, Placement placement) {
        this.source = source;
        this.columns = List.copyOf(columns);
        this.key = key;
        this.placement = placement;
    }

    public abstract long id();

    /** What the source has done to its columns. This is no part of the id. */
    public ColumnChanges changes() {
        return ColumnChanges.NONE;
    }

    /** The name of the table or statement in error messages. */
    public abstract String targetName();

    /** The hash that decides a row's writer, and which rows it waits for in the gate. */
    public abstract long hash(@Nullable Object[] values);

    /** The source table's name, for messages. */
    public String source() {
        return source;
    }

    /** The columns, named as in Db2. */
    public List<Column> columns() {
        return columns;
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::getName).collect(Collectors.toList());
    }

    /** The positions of the key's columns. Callers do not change the array. */
    public int[] key() {
        return key;
    }

    public boolean isKey(int column) {
        return Arrays.stream(key).anyMatch(position -> position == column);
    }

    public Placement placement() {
        return placement;
    }
}
