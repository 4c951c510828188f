// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.events;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.field.ColumnFilter;
import io.github.flinkdb2.pipeline.config.Projection;
import io.github.flinkdb2.pipeline.config.Transform;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the decoder which columns the projections keep. */
final class ProjectedColumns implements ColumnFilter {
    private static final long serialVersionUID = 1L;
    private static final int MAX_CACHED_TABLES = 10_000;

    private final List<Transform> transforms;
    private transient @Nullable Map<TableId, Predicate<String>> cache;

    ProjectedColumns(List<Transform> transforms) {
        this.transforms = transforms;
    }

    @Override
    public Predicate<String> keptOf(TableId table) {
        if (cache == null) {
            cache = new RecentlyUsed<>(MAX_CACHED_TABLES);
        }
        return cache.computeIfAbsent(
                table,
                unknown -> {
                    Projection projection = Transform.projectionOf(table, transforms);
                    Set<String> kept = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
                    kept.addAll(projection.sources());
                    return projection.keepsAll() ? column -> true : kept::contains;
                });
    }
}
