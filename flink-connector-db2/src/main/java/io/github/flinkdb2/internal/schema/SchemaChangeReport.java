// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.ColumnType.Kind;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import java.util.List;
import java.util.Set;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the schema changes of a source that the sink does not apply. */
final class SchemaChangeReport {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaChangeReport.class);

    /** A column can be widened only to another type of the same family. */
    private static final List<Set<ColumnType.Kind>> FAMILIES =
            List.of(
                    Set.of(
                            Kind.SMALLINT,
                            Kind.INTEGER,
                            Kind.BIGINT,
                            Kind.DECIMAL,
                            Kind.REAL,
                            Kind.DOUBLE),
                    Set.of(Kind.STRING, Kind.TEXT),
                    Set.of(Kind.BYTES, Kind.BLOB),
                    Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT));

    private final Db2Access db2;
    private final boolean stops;
    private final boolean warns;
    private final Counter ignoredChanges;

    /** Every gate sees every change. Each must stop, but only one {@code warns}. */
    SchemaChangeReport(Db2Access db2, MetricGroup metrics, boolean warns) {
        this.db2 = db2;
        this.stops =
                db2.config().get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR)
                        == SchemaChangeBehavior.EXCEPTION;
        this.warns = warns;
        this.ignoredChanges = metrics.counter("numIgnoredSchemaChanges");
    }

    void changed(TableShape shape, Column before, @Nullable Column now) {
        if (now == null) {
            if ((stops || warns) && !isGoneInDb2(shape.table(), before.getName())) {
                dropped(shape, before.getName());
            }
        } else if (warns && !areOfOneFamily(before.getType(), now.getType())) {
            ignoredChanges.inc();
            LOG.warn(
                    "The column {} of {} has changed from {} to {}. The sink does not follow that:"
                        + " values are converted to the column's type in {}, and those that do not"
                        + " fit are bad rows.",
                    now.getName(),
                    shape.source(),
                    before.getType(),
                    now.getType(),
                    shape.table());
        }
    }

    private boolean isGoneInDb2(TableName name, String column) {
        return db2.catalog().read(name).filter(table -> table.column(column).isEmpty()).isPresent();
    }

    private static boolean areOfOneFamily(ColumnType before, ColumnType now) {
        List<Kind> both = List.of(before.getKind(), now.getKind());
        return before.getKind() == now.getKind()
                || now.getKind() == Kind.NULL
                || FAMILIES.stream().anyMatch(family -> family.containsAll(both));
    }

    private void dropped(TableShape shape, String column) {
        String event =
                String.format(
                        "The source table %s no longer has the column %s, which was dropped or"
                                + " renamed",
                        shape.source(), column);
        if (stops) {
            throw new BadInputException(
                    String.format(
                            "%s, and the schema change behavior is exception. Set it to lenient, or"
                                    + " drop the column from %s.",
                            event, shape.table()));
        }
        ignoredChanges.inc();
        LOG.warn("{}. {} keeps the column and its values.", event, shape.table());
    }
}
