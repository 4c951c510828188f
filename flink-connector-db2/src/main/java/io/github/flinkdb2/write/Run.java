// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import java.util.ArrayList;
import java.util.List;

/** Rows that go to Db2 through one statement, in their order. */
final class Run {
    final WriteStatement statement;
    final List<PendingRow> rows = new ArrayList<>();

    Run(WriteStatement statement) {
        this.statement = statement;
    }
}
