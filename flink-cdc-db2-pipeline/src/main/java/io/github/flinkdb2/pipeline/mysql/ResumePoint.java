// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Corrects the position that Flink CDC would resume the binlog from, where it is not exact. */
final class ResumePoint {
    private boolean withinKeyChange;
    private @Nullable String gtidOfLastDdl;

    /**
     * Debezium gives a change of key as a delete and an insert, both with the position after the
     * row. A checkpoint between the two must point at the row again, or the insert would be lost.
     */
    void afterRow(SourceRecord record) {
        withinKeyChange =
                record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD)
                        != null;
    }

    /**
     * Debezium counts a DDL statement's GTID as read only when the next transaction begins, so a
     * restore would apply a rename twice. A CREATE is safe to repeat, and its rows may still
     * follow.
     */
    void afterDdl(SourceRecord record, BinlogDdl ddl) {
        gtidOfLastDdl =
                ddl.createsTable()
                        ? null
                        : ((Struct) record.value()).getStruct("source").getString("gtid");
    }

    MySqlSplit correct(MySqlSplit any) {
        if (!any.isBinlogSplit() || (!withinKeyChange && gtidOfLastDdl == null)) {
            return any;
        }
        MySqlBinlogSplit split = any.asBinlogSplit();
        BinlogOffset reported = split.getStartingOffset();
        Map<String, String> offset = new HashMap<>(reported.getOffset());
        if (withinKeyChange) {
            offset.put(
                    BinlogOffset.ROWS_TO_SKIP_OFFSET_KEY,
                    Long.toString(reported.getRestartSkipRows() - 1));
        }
        if (gtidOfLastDdl != null && reported.getGtidSet() != null) {
            GtidSet read = new GtidSet(reported.getGtidSet());
            read.add(gtidOfLastDdl);
            offset.put(BinlogOffset.GTID_SET_KEY, read.toString());
        }
        return new MySqlBinlogSplit(
                split.splitId(),
                BinlogOffset.builder().setOffsetMap(offset).build(),
                split.getEndingOffset(),
                split.getFinishedSnapshotSplitInfos(),
                split.getTableSchemas(),
                split.getTotalFinishedSplitSize(),
                split.isSuspended());
    }
}
