// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Records what a decoder emits for one element. The changes are routed only afterwards, so that the
 * decoder's errors can be told from the sink's.
 */
final class DecodedEvent implements SinkControl {
    private final List<Consumer<SinkControl>> calls = new ArrayList<>();
    private @Nullable Change first;

    @Nullable Change firstChange() {
        return first;
    }

    /** Whether the element, as far as it was decoded, could be the UPDATE_AFTER of an update. */
    boolean mayBeSecondHalf() {
        return first == null || first.getKind() == RowKind.UPDATE_AFTER;
    }

    void replayTo(SinkControl target) {
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).accept(target);
        }
    }

    void clear() {
        calls.clear();
        first = null;
    }

    @Override
    public void emit(Change change) {
        requireNonNull(change);
        first = first == null ? change : first;
        calls.add(target -> target.emit(change));
    }

    @Override
    public void declare(TableSchema schema) {
        requireNonNull(schema);
        calls.add(target -> target.declare(schema));
    }

    @Override
    public void truncate(TableId table) {
        requireNonNull(table);
        calls.add(target -> target.truncate(table));
    }

    @Override
    public void fence(UUID id) {
        calls.add(target -> target.fence(id));
    }

    @Override
    public void reload(TableId source, boolean keepHistory, boolean toReplacement) {
        calls.add(target -> target.reload(source, keepHistory, toReplacement));
    }
}
