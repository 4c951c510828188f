// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowHint;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private static final int MAX_OVERTAKEN = 1000;

    private final boolean interleaved;
    private final List<WriterMessage> rows = new ArrayList<>();

    /** The first halves that changes of other keys have overtaken, by their hash. */
    private final Map<Long, FirstHalf> overtaken = new LinkedHashMap<>();

    /** The first halves of earlier events that this event has used up. */
    private final List<FirstHalf> used = new ArrayList<>();

    /** The first halves of this event. */
    private final List<FirstHalf> own = new ArrayList<>();

    /** The latest change, if it was a first half. */
    private @Nullable FirstHalf before;

    private @Nullable String origin;
    private @Nullable EventText text;
    private long appends;

    /** The Db2 table of the change that made the event bad, or null if it is not known. */
    private @Nullable String table;

    /**
     * @param interleaved whether changes of other upstream subtasks can come between two halves
     */
    EventRows(boolean interleaved) {
        this.interleaved = interleaved;
    }

    void begin(@Nullable String eventOrigin, @Nullable EventText eventText) {
        origin = eventOrigin;
        text = eventText;
        table = null;
        used.clear();
        own.clear();
    }

    /** For an event whose text is known only once it is decoded. */
    void describe(@Nullable EventText eventText) {
        text = eventText;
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
        RoutedRow row =
                row(
                        shape,
                        op,
                        values,
                        change.getKind() == RowKind.INSERT ? RowHint.NEW : RowHint.NONE);
        if (change.getKind() == RowKind.UPDATE_AFTER && awaitsSecondHalf()) {
            row = pair(shape, row);
        }
        overtakeBefore();
        if (!overtaken.isEmpty()) {
            release(overtaken.get(row.hash()));
        }
        if (change.getKind() == RowKind.UPDATE_BEFORE) {
            // The user's own statement takes no UPDATE_BEFORE, so this is a row of a table.
            before = new FirstHalf(row, (TableShape) shape);
            own.add(before);
        } else {
            rows.add(row);
        }
    }

    void add(RowShape shape, RoutedRow.Op op, @Nullable Object[] values) {
        releaseAll();
        rows.add(row(shape, op, values, RowHint.NONE));
    }

    private RoutedRow pair(RowShape shape, RoutedRow row) {
        @Nullable Object[] after = row.values();
        FirstHalf earlier = overtaken.isEmpty() ? null : overtaken.get(row.hash());
        FirstHalf half = earlier != null && earlier.hasKey(shape, after) ? earlier : before;
        if (half == null || !half.isOfTable(shape)) {
            return row;
        } else if (half.hasKey(shape, after)) {
            remove(half);
            return half.shape.id() == shape.id()
                    ? row.with(RowHint.ofUpdate(half.row.values(), after))
                    : row;
        }
        // The row with the new key is inserted, so an absent column would lose its value.
        @Nullable Object[] whole =
                half.shape.id() == shape.id() ? RowValues.overlay(half.row.values(), after) : after;
        int absent = Arrays.asList(whole).indexOf(Change.ABSENT);
        if (absent >= 0) {
            throw new BadRowException(
                    "an update changes the key but carries no value for column "
                            + shape.columns().get(absent).getName()
                            + ". Have the source send whole rows, as with REPLICA IDENTITY FULL.");
        }
        release(half);
        return row.with(row.hash(), whole);
    }

    /** A first half waits on behind other changes only where their order does not matter. */
    private void overtakeBefore() {
        FirstHalf half = before;
        if (half == null || !interleaved || half.shape.placement().scope() != Placement.Scope.KEY) {
            release(half);
            return;
        }
        before = null;
        overtaken.put(half.row.hash(), half);
        if (overtaken.size() > MAX_OVERTAKEN) {
            release(overtaken.values().iterator().next());
        }
    }

    private RoutedRow row(
            RowShape shape, RoutedRow.Op op, @Nullable Object[] values, RowHint hint) {
        long hash =
                shape.placement().scope() == Placement.Scope.NONE
                        ? RowKeys.mix(++appends)
                        : shape.hash(values);
        return new RoutedRow(shape.id(), hash, op, values, origin, text, hint);
    }

    /**
     * Replaces the event's rows with a {@link RejectedRow}. The first half of an update whose
     * second half is bad must not delete the row, so it is rejected too.
     */
    void reject(String problem, boolean mayBeSecondHalf) {
        waiting().forEach(this::remove);
        rows.clear();
        used.removeAll(own);
        for (FirstHalf half : used) {
            RoutedRow row = half.row;
            rows.add(
                    mayBeSecondHalf
                            ? new RejectedRow(
                                    half.shape.targetName(),
                                    row.origin(),
                                    HALF_OF_BAD_UPDATE,
                                    row.event())
                            : row);
        }
        rows.add(new RejectedRow(table, origin, problem, EventText.make(text)));
    }

    boolean awaitsSecondHalf() {
        return before != null || !overtaken.isEmpty();
    }

    /** The first halves that wait, oldest first. */
    List<FirstHalf> waiting() {
        List<FirstHalf> all = new ArrayList<>(overtaken.values());
        if (before != null) {
            all.add(before);
        }
        return all;
    }

    void restore(FirstHalf half) {
        if (before != null) {
            overtaken.put(before.row.hash(), before);
        }
        before = half;
    }

    void releaseAll() {
        if (awaitsSecondHalf()) {
            waiting().forEach(this::release);
        }
    }

    /** An UPDATE_BEFORE that no UPDATE_AFTER follows is a delete. */
    void release(@Nullable FirstHalf half) {
        if (half != null) {
            remove(half);
            rows.add(half.row);
        }
    }

    private void remove(FirstHalf half) {
        used.add(half);
        if (half == before) {
            before = null;
        } else {
            overtaken.remove(half.row.hash());
        }
    }

    void sendTo(Consumer<WriterMessage> out) {
        for (int i = 0; i < rows.size(); i++) {
            out.accept(rows.get(i));
        }
        rows.clear();
    }
}
