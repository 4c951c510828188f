// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.gate;

import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import java.util.List;
import java.util.Map;

/** The rows that one gate held at a checkpoint, with their shapes. */
final class GateState {
    final Map<Long, Shape> shapes;
    final List<Row> rows;

    GateState(Map<Long, Shape> shapes, List<Row> rows) {
        this.shapes = shapes;
        this.rows = rows;
    }
}
