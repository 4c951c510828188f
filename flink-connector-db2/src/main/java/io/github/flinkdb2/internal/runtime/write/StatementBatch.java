// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import java.util.ArrayList;
import java.util.List;

/** Rows that go to Db2 through one statement, in their order. */
final class StatementBatch {
    final WriteStatement statement;
    final List<PendingRow> rows = new ArrayList<>();

    /** Whether no row depends on another, so that they may be split over several statements. */
    boolean inAnyOrder;

    StatementBatch(WriteStatement statement, boolean inAnyOrder) {
        this.inAnyOrder = inAnyOrder;
        this.statement = statement;
    }
}
