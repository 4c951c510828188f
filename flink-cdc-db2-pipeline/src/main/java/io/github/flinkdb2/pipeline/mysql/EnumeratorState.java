// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;

/** Flink CDC's enumerator state, plus the baseline and the table selection at the checkpoint. */
final class EnumeratorState {
    final PendingSplitsState splits;
    final BinlogBaseline baseline;
    final String selectionRegex;
    final List<String> keylessTables;

    EnumeratorState(
            PendingSplitsState splits,
            BinlogBaseline baseline,
            String selectionRegex,
            List<String> keylessTables) {
        this.splits = splits;
        this.baseline = baseline;
        this.selectionRegex = selectionRegex;
        this.keylessTables = keylessTables;
    }
}
