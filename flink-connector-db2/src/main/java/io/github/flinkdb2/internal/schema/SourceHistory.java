// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.TableShape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest schemas of one source table, in the order that the source had them. */
final class SourceHistory {
    private static final int MAX_VERSIONS = 8;

    final List<Version> versions = new ArrayList<>();

    /** All changes since the job began, also those between versions that are no longer kept. */
    ColumnChanges changes = ColumnChanges.NONE;

    /** Returns the place of the version, or -1 if it tells nothing new. */
    int insert(Version seen) {
        if (!versions.isEmpty() && !isNews(seen)) {
            return -1;
        }
        if (versions.size() == MAX_VERSIONS) {
            versions.remove(0);
        }
        int place = versions.size();
        while (place > 0 && seen.sighting.precedes(versions.get(place - 1).sighting)) {
            place--;
        }
        versions.add(place, seen);
        return place;
    }

    /**
     * A schema that comes back is that of a lagging partition, unless its source says otherwise.
     */
    private boolean isNews(Version seen) {
        Version latest = latest();
        if (seen.hasColumnsOf(latest)) {
            latest.routers.add(seen.sighting.router);
            return false;
        }
        return versions.stream().noneMatch(seen::hasColumnsOf)
                || seen.sighting.isLaterInSource(latest.sighting)
                || (seen.sighting.kind == ShapeSighting.Kind.DECLARED
                        && latest.routers.contains(seen.sighting.router));
    }

    Version latest() {
        return versions.get(versions.size() - 1);
    }

    @Nullable Version at(int place) {
        return place >= 0 && place < versions.size() ? versions.get(place) : null;
    }

    /** A schema, with its first sighting. */
    static final class Version {
        final TableShape shape;
        final ShapeSighting sighting;

        /** The route subtasks that are known to have met it. */
        private final Set<Integer> routers = new HashSet<>();

        Version(TableShape shape, ShapeSighting sighting) {
            this.shape = shape;
            this.sighting = sighting;
            routers.add(sighting.router);
        }

        boolean is(ShapeSighting.Kind kind) {
            return sighting.kind == kind;
        }

        Map<String, Column> columnsByName() {
            return shape.columns().stream()
                    .collect(Collectors.toMap(Column::getName, Function.identity()));
        }

        private boolean hasColumnsOf(Version other) {
            return shape.columns().equals(other.shape.columns());
        }
    }
}
