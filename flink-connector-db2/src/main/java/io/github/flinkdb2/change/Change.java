// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import java.time.Instant;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * A change to one row of a source table.
 *
 * <p>A value is null, {@link #ABSENT}, or a Boolean, Byte, Short, Integer, Long, BigInteger,
 * BigDecimal, Float, Double, String, byte[], LocalDate, LocalTime, LocalDateTime, Instant,
 * OffsetDateTime or ZonedDateTime.
 *
 * <p>An {@code UPDATE_BEFORE} that is directly followed by an {@code UPDATE_AFTER} with the same
 * key is one update. Any other {@code UPDATE_BEFORE} deletes its key. Deletes need only the key's
 * values.
 */
@PublicEvolving
public final class Change {
    /** Stands for a value that the change does not carry: the column is left as it is. */
    public static final Object ABSENT = Absent.ABSENT;

    private enum Absent {
        ABSENT
    }

    private final TableSchema schema;
    private final RowKind kind;
    private final @Nullable Object[] values;
    private final @Nullable Instant sourceTime;
    private final boolean unknownFillers;

    private Change(
            TableSchema schema,
            RowKind kind,
            @Nullable Object[] values,
            @Nullable Instant sourceTime,
            boolean unknownFillers) {
        this.schema = schema;
        this.kind = requireNonNull(kind, "kind");
        this.values = values;
        this.sourceTime = sourceTime;
        this.unknownFillers = unknownFillers;
    }

    /** Creates a change. Give one value for each column, in the order of the schema's columns. */
    public static Change of(TableSchema schema, RowKind kind, @Nullable Object... values) {
        int columns = schema.getColumns().size();
        if (values.length != columns) {
            String message =
                    "A change of %s has %s values for %s columns. Give one value for each, with"
                            + " Change.ABSENT for those left out.";
            throw new BadInputException(
                    String.format(message, schema.getId(), values.length, columns));
        }
        return new Change(schema, kind, values, null, false);
    }

    /** Returns a copy with the time at which the change was made in its source. */
    public Change withSourceTime(@Nullable Instant time) {
        return new Change(schema, kind, values, time, unknownFillers);
    }

    /** Marks an old row whose source may have filled it with defaults that the schema lacks. */
    @Internal
    public Change withUnknownFillers() {
        return new Change(schema, kind, values, sourceTime, true);
    }

    @Internal
    public boolean hasUnknownFillers() {
        return unknownFillers;
    }

    public TableSchema getSchema() {
        return schema;
    }

    public RowKind getKind() {
        return kind;
    }

    public @Nullable Object getValue(int column) {
        return values[column];
    }

    public @Nullable Instant getSourceTime() {
        return sourceTime;
    }

    @Override
    public String toString() {
        return kind.shortString() + " " + schema.getId() + " " + Arrays.deepToString(values);
    }
}
