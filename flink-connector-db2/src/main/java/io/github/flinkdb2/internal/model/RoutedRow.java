// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A change with its shape and hash. Neither it nor its values may change once it is sent. */
@Internal
public final class RoutedRow implements WriterMessage {

    /** What is done with the values. */
    public enum Op {
        UPSERT('U'),
        INSERT('I'),
        DELETE('D'),
        /** Sets the given columns if the key exists. */
        SOFT_DELETE('S'),
        /** Runs the user's statement. */
        EXECUTE('E'),
        TRUNCATE('T');

        /** The op's byte in checkpoints. */
        final byte code;

        Op(char code) {
            this.code = (byte) code;
        }
    }

    private final long shapeId;
    private final long hash;
    private final Op op;
    private final @Nullable Object[] values;
    private final @Nullable String origin;
    private final @Nullable EventText event;
    private final RowHint hint;

    public RoutedRow(
            long shapeId,
            long hash,
            Op op,
            @Nullable Object[] values,
            @Nullable String origin,
            @Nullable String event) {
        this(shapeId, hash, op, values, origin, EventText.of(event), RowHint.NONE);
    }

    public RoutedRow(
            long shapeId,
            long hash,
            Op op,
            @Nullable Object[] values,
            @Nullable String origin,
            @Nullable EventText event,
            RowHint hint) {
        this.hint = hint;
        this.shapeId = shapeId;
        this.hash = hash;
        this.op = op;
        this.values = values;
        this.origin = origin;
        this.event = event;
    }

    public long shapeId() {
        return shapeId;
    }

    public long hash() {
        return hash;
    }

    public Op op() {
        return op;
    }

    /** One value for each column of the shape, of the classes that {@link RowValues} lists. */
    public @Nullable Object[] values() {
        return values;
    }

    /** Where the event came from, if its decoder knows. */
    public @Nullable String origin() {
        return origin;
    }

    /** The event's text, which is kept only if there is a dead-letter table. */
    public @Nullable String event() {
        return EventText.make(event);
    }

    public @Nullable EventText deferredEvent() {
        return event;
    }

    public RowHint hint() {
        return hint;
    }

    public RoutedRow with(RowHint newHint) {
        return newHint == hint
                ? this
                : new RoutedRow(shapeId, hash, op, values, origin, event, newHint);
    }

    public RoutedRow with(long newHash, @Nullable Object[] newValues) {
        return new RoutedRow(shapeId, newHash, op, newValues, origin, event, RowHint.NONE);
    }

    /** An estimate of the heap that the row takes while it waits in a buffer. */
    public long heapBytes() {
        long bytes = 128 + RowValues.heapBytes(origin) + (event == null ? 0 : event.heapBytes());
        for (Object value : values) {
            bytes += 4 + RowValues.heapBytes(value);
        }
        return bytes;
    }
}
