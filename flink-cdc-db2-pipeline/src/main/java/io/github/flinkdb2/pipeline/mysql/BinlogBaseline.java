// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.github.flinkdb2.error.Db2SinkException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.table.StartupMode;

/**
 * A binlog position from before the snapshot, and the shape that each table had there.
 *
 * <p>By default, Flink CDC starts the binlog at a position inside the snapshot, but with the shapes
 * from the snapshot's end. It then misreads the rows written before any ALTER in between. From a
 * baseline, each row is read in the shape that it was written in. Every change made during the
 * snapshot is applied after the snapshot, so a row ends up correct whichever version its chunk saw.
 */
final class BinlogBaseline {
    private static final int MAX_ATTEMPTS = 100;

    private final MySqlBinlogSplit start;

    BinlogBaseline(MySqlBinlogSplit start) {
        this.start = start;
    }

    /** Takes no lock. A position is used only if no table definition changed while it was read. */
    static BinlogBaseline take(MySqlSession mysql) throws SQLException {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Map<TableId, String> before = mysql.definitions();
            BinlogOffset position = mysql.position();
            if (before.equals(mysql.definitions())) {
                Map<TableId, TableChange> shapes = mysql.parse(before);
                BinlogOffset noEnd = BinlogOffset.ofNonStopping();
                return new BinlogBaseline(
                        new MySqlBinlogSplit("baseline", position, noEnd, List.of(), shapes, 0));
            }
        }
        throw new Db2SinkException(
                "MySQL's tables were altered during each of "
                        + MAX_ATTEMPTS
                        + " attempts to read their definitions. Start the job when migrations have"
                        + " ended.");
    }

    MySqlBinlogSplit asSplit() {
        return start;
    }

    List<Table> tables() {
        return start.getTableSchemas().values().stream()
                .map(TableChange::getTable)
                .collect(Collectors.toList());
    }

    /** Gives the split the baseline's shapes, and its position unless the user chose one. */
    MySqlBinlogSplit applyTo(MySqlBinlogSplit split, StartupMode mode) {
        boolean fromHere = mode == StartupMode.INITIAL || mode == StartupMode.LATEST_OFFSET;
        boolean hadSnapshot = mode == StartupMode.INITIAL;
        List<FinishedSnapshotSplitInfo> chunks =
                hadSnapshot ? split.getFinishedSnapshotSplitInfos() : wholeTables();
        return new MySqlBinlogSplit(
                split.splitId(),
                fromHere ? start.getStartingOffset() : split.getStartingOffset(),
                split.getEndingOffset(),
                chunks,
                new HashMap<>(start.getTableSchemas()),
                hadSnapshot ? split.getTotalFinishedSplitSize() : chunks.size(),
                split.isSuspended());
    }

    /**
     * Returns one finished chunk for each table. If a split has no chunks, Flink CDC drops the
     * events that it thinks precede the start, so version 3.5 loses the rest of a statement that a
     * checkpoint interrupted. If a split has chunks, Flink CDC drops nothing.
     */
    private List<FinishedSnapshotSplitInfo> wholeTables() {
        BinlogOffset position = start.getStartingOffset();
        List<FinishedSnapshotSplitInfo> chunks = new ArrayList<>();
        for (TableId table : start.getTableSchemas().keySet()) {
            String splitId = MySqlSnapshotSplit.generateSplitId(table, 0);
            chunks.add(new FinishedSnapshotSplitInfo(table, splitId, null, null, position));
        }
        return chunks;
    }
}
