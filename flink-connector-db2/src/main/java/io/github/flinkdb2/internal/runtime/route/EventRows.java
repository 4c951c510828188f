// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows of the current event, so that none is sent if a part of the event is bad. It
 * also pairs the halves of an update, which become a delete and an insert only if the key changed.
 */
final class EventRows {
    private static final String HALF_OF_BAD_UPDATE =
            "The element after this UPDATE_BEFORE is bad, so the row is left as it was.";

    private final List<WriterMessage> rows = new ArrayList<>();
    private @Nullable RoutedRow before;
    private @Nullable RowShape beforeShape;

    /** The UPDATE_BEFORE that an earlier element left waiting. */
    private @Nullable RoutedRow carried;

    private @Nullable String origin;
    private @Nullable String text;
    private long appends;

    /** The Db2 table of the change that made the event bad, or null if it is not known. */
    private @Nullable String table;

    void begin(@Nullable String eventOrigin, @Nullable String eventText) {
        origin = eventOrigin;
        text = eventText;
        carried = before;
        table = null;
    }

    void add(Change change, RowMaker maker) {
        try {
            addRows(change, maker);
        } catch (BadRowException problem) {
            table = maker.shape() instanceof TableShape ? maker.shape().targetName() : null;
            throw problem;
        }
    }

    private void addRows(Change change, RowMaker maker) {
        RoutedRow.Op op = maker.opFor(change.getKind());
        if (op == null) {
            return;
        }
        RowShape shape = maker.shape();
        @Nullable Object[] values = maker.valuesOf(change, op);
        String missing =
                op == RoutedRow.Op.INSERT || op == RoutedRow.Op.EXECUTE
                        ? null
                        : maker.missingKeyColumn(values);
        if (missing != null && change.getKind() == RowKind.UPDATE_BEFORE) {
            return;
        } else if (missing != null) {
            throw new BadRowException(
                    "the key column "
                            + missing
                            + " of "
                            + shape.targetName()
                            + " is NULL or missing. Mend the data, or name a key that every change"
                            + " has.");
        }
        if (before != null && change.getKind() == RowKind.UPDATE_AFTER) {
            values = pairWithBefore(shape, values);
        }
        releaseBefore();
        RoutedRow row = row(shape, op, values);
        if (change.getKind() == RowKind.UPDATE_BEFORE) {
            before = row;
            beforeShape = shape;
        } else {
            rows.add(row);
        }
    }

    void add(RowShape shape, RoutedRow.Op op, @Nullable Object[] values) {
        releaseBefore();
        rows.add(row(shape, op, values));
    }

    private @Nullable Object[] pairWithBefore(RowShape shape, @Nullable Object[] after) {
        RoutedRow old = requireNonNull(before);
        // The user's own statement takes no UPDATE_BEFORE, so both halves are rows of tables.
        TableShape oldShape = (TableShape) requireNonNull(beforeShape);
        if (!oldShape.table().equals(((TableShape) shape).table())) {
            return after;
        } else if (RowKeys.identical(old.values(), oldShape.key(), after, shape.key())) {
            before = null;
            return after;
        }
        // The row with the new key is inserted, so an absent column would lose its value.
        @Nullable Object[] whole =
                oldShape == shape ? RowValues.overlay(old.values(), after) : after;
        int absent = Arrays.asList(whole).indexOf(Change.ABSENT);
        if (absent >= 0) {
            throw new BadRowException(
                    "an update changes the key but carries no value for column "
                            + shape.columns().get(absent).getName()
                            + ". Have the source send whole rows, as with REPLICA IDENTITY FULL.");
        }
        return whole;
    }

    private RoutedRow row(RowShape shape, RoutedRow.Op op, @Nullable Object[] values) {
        long hash =
                shape.placement().scope() == Placement.Scope.NONE
                        ? RowKeys.mix(++appends)
                        : shape.hash(values);
        return new RoutedRow(shape.id(), hash, op, values, origin, text);
    }

    /**
     * Replaces the event's rows with a {@link RejectedRow}. The first half of an update whose
     * second half is bad must not delete the row, so it is rejected too.
     */
    void reject(String problem, boolean mayBeSecondHalf) {
        rows.clear();
        before = null;
        if (carried != null) {
            RejectedRow half =
                    new RejectedRow(table, carried.origin(), HALF_OF_BAD_UPDATE, carried.event());
            rows.add(mayBeSecondHalf ? half : carried);
        }
        rows.add(new RejectedRow(table, origin, problem, text));
    }

    boolean awaitsSecondHalf() {
        return before != null;
    }

    /** An UPDATE_BEFORE that no UPDATE_AFTER follows is a delete. */
    void releaseBefore() {
        if (before != null) {
            rows.add(before);
            before = null;
        }
    }

    void sendTo(Consumer<WriterMessage> out) {
        for (int i = 0; i < rows.size(); i++) {
            out.accept(rows.get(i));
        }
        rows.clear();
    }
}
