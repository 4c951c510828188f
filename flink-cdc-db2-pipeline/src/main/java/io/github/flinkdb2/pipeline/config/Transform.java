// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import io.github.flinkdb2.change.TableId;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** One entry of {@code transform}: the key and the columns of the tables of a pattern. */
@Internal
public final class Transform implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TablePattern tables;
    private final List<String> key;
    private final @Nullable Projection projection;

    private Transform(TablePattern tables, List<String> key, @Nullable Projection projection) {
        this.tables = tables;
        this.key = key;
        this.projection = projection;
    }

    public static Transform of(YamlSection transform) {
        if (transform.get("filter").isPresent()) {
            throw transform.error(
                    "filter",
                    "db2-sync copies all rows, so transform takes no 'filter'. "
                            + Projection.USE_FLINK_CDC);
        }
        transform.allowOnly(List.of("source-table", "primary-keys", "projection", "description"));
        TablePattern tables = transform.require("source-table", TablePattern::parse);
        Projection projection = transform.get("projection", Projection::parse).orElse(null);
        if (projection == null) {
            return new Transform(
                    tables, transform.require("primary-keys", ValueParsers.names()), null);
        }
        List<String> key = transform.get("primary-keys", ValueParsers.names()).orElse(List.of());
        for (String column : key) {
            if (projection.sourceOf(column).isEmpty()) {
                throw transform.error(
                        "primary-keys",
                        "primary-keys names '"
                                + column
                                + "', which the projection does not give. Use the names that the"
                                + " columns have after it.");
            }
        }
        return new Transform(tables, key, projection);
    }

    public TablePattern tables() {
        return tables;
    }

    /** The key's columns by their projected names. It is empty if this entry names none. */
    public List<String> key() {
        return key;
    }

    /** The key of the first entry for the table that names one. */
    public static Optional<List<String>> keyOf(TableId table, List<Transform> all) {
        return all.stream()
                .filter(each -> !each.key.isEmpty() && each.tables.matches(table))
                .findFirst()
                .map(Transform::key);
    }

    /** The projection of the first entry for the table that has one. */
    public static Projection projectionOf(TableId table, List<Transform> all) {
        return all.stream()
                .filter(each -> each.projection != null && each.tables.matches(table))
                .findFirst()
                .map(each -> each.projection)
                .orElse(Projection.ALL);
    }

    public static boolean projectsAny(List<Transform> all) {
        return all.stream()
                .anyMatch(each -> each.projection != null && !each.projection.keepsAll());
    }
}
