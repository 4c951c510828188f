// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a chunk of a table in the shape that the table has at that moment.
 *
 * <p>Flink CDC's reader runs {@code SELECT *} in the shape that the table had when it was split
 * into chunks. That fails after an ALTER, leaves out invisible columns, rounds FLOAT to six digits,
 * and shifts a DATETIME that does not exist in the JVM's time zone.
 */
final class ChunkReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChunkReader.class);

    private final MySqlSettings settings;
    private @Nullable MySqlTable lastTable;
    private volatile @Nullable Connection inUse;

    static final class Chunk {
        final List<MySqlEvent> events;
        final MySqlSnapshotSplit finishedSplit;

        Chunk(List<MySqlEvent> events, MySqlSnapshotSplit finishedSplit) {
            this.events = events;
            this.finishedSplit = finishedSplit;
        }
    }

    ChunkReader(MySqlSettings settings) {
        this.settings = settings;
    }

    /** Collects all rows before any is emitted, so a slow Db2 never blocks an ALTER in MySQL. */
    Chunk read(MySqlSnapshotSplit split) throws SQLException {
        try (MySqlSession mysql = new MySqlSession(settings)) {
            inUse = mysql.connection();
            BinlogOffset position = mysql.position();
            List<MySqlEvent> events = new ArrayList<>();
            if (mysql.selects(split.getTableId()) && mysql.pin(split.getTableId())) {
                readRows(mysql, split, events);
            }
            return new Chunk(
                    events,
                    new MySqlSnapshotSplit(
                            split.getTableId(),
                            split.splitId(),
                            split.getSplitKeyType(),
                            split.getSplitStart(),
                            split.getSplitEnd(),
                            position,
                            split.getTableSchemas()));
        } finally {
            inUse = null;
        }
    }

    private void readRows(MySqlSession mysql, MySqlSnapshotSplit split, List<MySqlEvent> events)
            throws SQLException {
        MySqlTable table = describe(mysql, split.getTableId());
        if (!table.hasKey()) {
            return;
        }
        events.add(MySqlEvent.declare(table.schema()));
        String key = MySqlSession.quote(split.getSplitKeyType().getFieldNames().get(0));
        List<Object> bounds = new ArrayList<>();
        StringBuilder range = new StringBuilder(" WHERE TRUE");
        if (split.getSplitStart() != null) {
            range.append(" AND ").append(key).append(" >= ?");
            bounds.add(split.getSplitStart()[0]);
        }
        if (split.getSplitEnd() != null) {
            range.append(" AND ").append(key).append(" < ?");
            range.append(split.getSplitStart() == null ? " OR " + key + " IS NULL" : "");
            bounds.add(split.getSplitEnd()[0]);
        }
        mysql.scan(table.selectAll() + range, bounds, row -> events.add(table.snapshotEvent(row)));
    }

    private MySqlTable describe(MySqlSession mysql, TableId id) throws SQLException {
        String definition = mysql.definition(id).orElseThrow();
        if (lastTable == null || !lastTable.isDefinedBy(id, definition)) {
            lastTable = mysql.describe(Map.of(id, definition)).get(0);
            lastTable.losses().forEach(LOG::warn);
        }
        return lastTable;
    }

    /** Called from the task's thread, as an interrupt does not end a read from a socket. */
    @Override
    public void close() throws SQLException {
        Connection connection = inUse;
        if (connection != null) {
            connection.abort(Runnable::run);
        }
    }
}
