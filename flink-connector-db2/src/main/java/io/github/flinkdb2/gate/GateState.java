// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.gate;

import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows that one gate held at a checkpoint, with their shapes. */
final class GateState {
    /** The attempt of the gate's writer, or null if that has no branches. */
    final @Nullable UUID attempt;

    final Map<Long, Shape> shapes;
    final List<Row> rows;

    GateState(@Nullable UUID attempt, Map<Long, Shape> shapes, List<Row> rows) {
        this.attempt = attempt;
        this.shapes = shapes;
        this.rows = rows;
    }
}
