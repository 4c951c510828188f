// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What a source has done to a table's columns since the job began. In a table that the user made,
 * the sink alters only the columns that are named here. Immutable.
 */
@Internal
public final class ColumnChanges {
    public static final ColumnChanges NONE = new ColumnChanges(List.of());

    /** What happened to one column. */
    public enum Kind {
        RETYPED("type:"),
        /** The column was made nullable, or dropped. */
        OPTIONAL("null:");

        private final String storedPrefix;

        Kind(String storedPrefix) {
            this.storedPrefix = storedPrefix;
        }
    }

    /** The changes as checkpoints store them. */
    final SortedSet<String> stored;

    ColumnChanges(Collection<String> stored) {
        this.stored = new TreeSet<>(stored);
    }

    public ColumnChanges with(Kind kind, String column) {
        ColumnChanges more = new ColumnChanges(stored);
        more.stored.add(kind.storedPrefix + column);
        return more;
    }

    public ColumnChanges and(ColumnChanges others) {
        ColumnChanges both = new ColumnChanges(stored);
        both.stored.addAll(others.stored);
        return both;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnChanges && stored.equals(((ColumnChanges) other).stored);
    }

    @Override
    public int hashCode() {
        return stored.hashCode();
    }

    public boolean has(Kind kind, String column) {
        return stored.stream().anyMatch((kind.storedPrefix + column)::equalsIgnoreCase);
    }
}
