// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.field.Fillers;
import io.github.flinkdb2.internal.model.RowShape;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whether the version in a delete is real. A source that logs only the old key fills the
 * other columns in, and such a version would make the delete look older than its row.
 */
final class RemovalVersions {
    private static final Logger LOG = LoggerFactory.getLogger(RemovalVersions.class);

    private final RowShape shape;
    private final int version;
    private boolean warned;

    RemovalVersions(RowShape shape, int version) {
        this.shape = shape;
        this.version = version;
    }

    /** Takes the version out of a removal's values if the source may have filled it in. */
    void dropIfFilledIn(Change removal, @Nullable Object[] values) {
        Object value = values[version];
        if (value == null || value == Change.ABSENT) {
            return;
        }
        if (removal.hasUnknownFillers() ? isUsualDefault(removal, value) : hasOnlyKey(removal)) {
            values[version] = Change.ABSENT;
        }
    }

    private boolean isUsualDefault(Change removal, Object value) {
        Column column = removal.getSchema().getColumns().get(version);
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Table {}, column {}: the events have no schema, so the sink cannot tell a"
                        + " delete's version from the default that PostgreSQL's connector fills in."
                        + " It takes 0, 1 and 1970-01-01 for defaults, and applies such deletes. If"
                        + " the column has another default, send the events with their schema, or"
                        + " set REPLICA IDENTITY FULL.",
                    removal.getSchema().getId(),
                    column.getName());
        }
        return Fillers.mayBe(value, column)
                || (value instanceof Number && ((Number) value).doubleValue() == 1);
    }

    private boolean hasOnlyKey(Change removal) {
        TableSchema schema = removal.getSchema();
        for (int i = 0; i < schema.getColumns().size(); i++) {
            Column column = schema.getColumns().get(i);
            boolean key = shape.isKey(i) || schema.getPrimaryKey().contains(column.getName());
            if ((i == version || !key) && !Fillers.mayBe(removal.getValue(i), column)) {
                return false;
            }
        }
        return true;
    }
}
