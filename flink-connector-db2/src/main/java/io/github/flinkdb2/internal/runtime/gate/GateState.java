// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows that one gate held at a checkpoint, with their shapes. */
final class GateState {
    /** The attempt of the gate's writer, or null if that writer is not exactly-once. */
    final @Nullable UUID attempt;

    final Map<Long, RowShape> shapes;
    final List<RoutedRow> rows;

    GateState(@Nullable UUID attempt, Map<Long, RowShape> shapes, List<RoutedRow> rows) {
        this.attempt = attempt;
        this.shapes = shapes;
        this.rows = rows;
    }
}
