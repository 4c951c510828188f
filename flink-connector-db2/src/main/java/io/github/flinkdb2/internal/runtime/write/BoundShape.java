// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Maps a shape's columns to its target's. It checks a row's values and reorders them. */
final class BoundShape {
    private static final Logger LOG = LoggerFactory.getLogger(BoundShape.class);

    final RowShape shape;
    final WriteTarget target;

    private final int width;

    /** For each column of the shape, its position in the target, or -1 where it is not written. */
    private final int[] positions;

    /** Whether the shape's columns are those of the target, in their order. */
    private final boolean aligned;

    /** Null for a column that is not written, and for a parameter of the user's statement. */
    private final @Nullable ValueConverter[] converters;

    private final ZoneId zone;
    private final boolean[] readByDelete;
    private final int version;

    BoundShape(RowShape shape, StatementTarget target, ZoneId zone) {
        this.shape = shape;
        this.target = target;
        this.width = shape.columns().size();
        this.positions = IntStream.range(0, width).toArray();
        this.readByDelete = new boolean[width];
        this.version = -1;
        this.aligned = true;
        this.converters = new ValueConverter[width];
        this.zone = zone;
    }

    BoundShape(RowShape shape, TableTarget target, int[] positions, ZoneId zone) {
        this.shape = shape;
        this.target = target;
        this.width = target.table.columns().size();
        this.positions = positions;
        this.readByDelete = new boolean[positions.length];
        this.version = target.versionColumn;
        this.aligned = Arrays.equals(positions, IntStream.range(0, width).toArray());
        this.converters = new ValueConverter[positions.length];
        this.zone = zone;
        for (int i = 0; i < positions.length; i++) {
            if (positions[i] < 0) {
                continue;
            }
            Db2Column column = target.table.columns().get(positions[i]);
            converters[i] =
                    new ValueConverter(column, zone, shape.isKey(i) ? null : warnOnce(column));
            readByDelete[i] = shape.isKey(i) || positions[i] == version;
        }
    }

    /** Throws a {@link BadRowException} that names the table, the key and the column. */
    PendingRow check(RoutedRow row) {
        @Nullable Object[] given = row.values();
        boolean delete = row.op() == RoutedRow.Op.DELETE;
        boolean removal = delete || row.op() == RoutedRow.Op.SOFT_DELETE;
        // Most rows fit as they are, and then need no array of their own.
        @Nullable Object[] values = given;
        if (!aligned || removal) {
            values = new Object[width];
            Arrays.fill(values, Change.ABSENT);
        }
        int column = 0;
        try {
            for (; column < positions.length; column++) {
                // A delete that carries only the key may have null in the version column.
                boolean unknownVersion =
                        removal && positions[column] == version && given[column] == null;
                if (positions[column] >= 0
                        && (!delete || readByDelete[column])
                        && !unknownVersion) {
                    values = with(values, given, positions[column], convert(column, given[column]));
                }
            }
        } catch (BadRowException problem) {
            throw new BadRowException(
                    target.describeRow(given, shape.key())
                            + ", column "
                            + target.columnName(positions[column])
                            + ": "
                            + problem.getMessage());
        }
        PendingRow checked = new PendingRow(target, row, values);
        checked.hint = row.hint().movedTo(positions);
        return checked;
    }

    private @Nullable Object convert(int column, @Nullable Object value) {
        ValueConverter converter = converters[column];
        if (converter == null) {
            return ValueBinder.untyped(value, zone);
        }
        return value == Change.ABSENT ? value : converter.convert(value);
    }

    /** Sets a value, in a copy if the array is the routed row's own. */
    private static @Nullable Object[] with(
            @Nullable Object[] values,
            @Nullable Object[] given,
            int position,
            @Nullable Object value) {
        if (values[position] == value) {
            return values;
        }
        @Nullable Object[] own = values == given ? values.clone() : values;
        own[position] = value;
        return own;
    }

    private Runnable warnOnce(Db2Column column) {
        AtomicBoolean warned = new AtomicBoolean();
        return () -> {
            if (warned.getAndSet(true)) {
                return;
            }
            if (column.type().isText()) {
                LOG.warn(
                        "In column {} of {}, empty strings are stored as NULL, because the database"
                                + " has varchar2_compat on.",
                        column.name(),
                        target.name);
            } else {
                LOG.warn(
                        "Column {} of {} is {}, so further fraction digits of its values are cut"
                                + " off.",
                        column.name(),
                        target.name,
                        column.type());
            }
        };
    }
}
