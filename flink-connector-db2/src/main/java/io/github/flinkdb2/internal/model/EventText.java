// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Change;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** An event's text for its dead letter. Few events need one, so it may be made only on demand. */
@Internal
public final class EventText {
    /** A decoder that can describe an element later, when the element itself may be reused. */
    public interface Deferring<T> {
        /** {@code first} is the first change that the element has just been decoded to. */
        EventText deferText(T element, Change first);
    }

    private final Supplier<String> text;
    private final long heapBytes;

    /** {@code heapBytes} estimates what the supplier keeps, beside the row's own values. */
    public EventText(Supplier<String> text, long heapBytes) {
        this.text = text;
        this.heapBytes = heapBytes;
    }

    public static @Nullable EventText of(@Nullable String text) {
        return text == null ? null : new EventText(() -> text, RowValues.heapBytes(text));
    }

    public static @Nullable String make(@Nullable EventText event) {
        return event == null ? null : event.text.get();
    }

    long heapBytes() {
        return heapBytes;
    }
}
