// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static java.util.Objects.requireNonNull;

import io.debezium.document.Document;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.TableChanges.TableChange;
import io.debezium.relational.history.TableChanges.TableChangeType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.history.FlinkJsonTableChangeSerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns Flink CDC's binlog records into events. It is built in a subtask and never serialized. */
final class BinlogDecoder implements DebeziumDeserializationSchema<MySqlEvent> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(BinlogDecoder.class);
    private static final long IDLE_AFTER_MILLIS = 1000;

    private final MySqlSettings settings;
    private final Counter droppedTables = new SimpleCounter();
    private final Counter renamedTables = new SimpleCounter();
    private final Counter keylessChanges = new SimpleCounter();
    private final List<MySqlTable> undeclared = new ArrayList<>();
    private final ResumePoint resumePoint = new ResumePoint();
    private @Nullable BinlogTables tables;

    private long lastRecordAt;
    private volatile @Nullable Long lagMillis;

    BinlogDecoder(MySqlSettings settings) {
        this.settings = settings;
    }

    void register(MetricGroup metrics) {
        metrics.counter("numDroppedTables", droppedTables);
        metrics.counter("numRenamedTables", renamedTables);
        metrics.counter("numKeylessChangesSkipped", keylessChanges);
        metrics.gauge(SyncSource.LAG_GAUGE, () -> lagMillis);
    }

    boolean isStarted() {
        return tables != null;
    }

    /**
     * Reads the split's shapes, and adds the shapes of selected tables that the split lacks.
     * Debezium would otherwise skip the rows of those tables.
     */
    MySqlBinlogSplit startAt(MySqlBinlogSplit split) {
        try (MySqlSession mysql = new MySqlSession(settings)) {
            BinlogTables known = new BinlogTables(settings, mysql);
            boolean hadNoSnapshot = settings.config().getStartupOptions().isStreamOnly();
            for (TableChange shape : split.getTableSchemas().values()) {
                if (shape.getType() != TableChangeType.DROP && mysql.selects(shape.getId())) {
                    MySqlTable table = known.put(shape.getTable(), "", mysql);
                    if (hadNoSnapshot && table.hasKey()) {
                        undeclared.add(table);
                    }
                }
            }
            List<TableId> missing = mysql.tables();
            missing.removeIf(table -> known.get(table) != null);
            Map<TableId, TableChange> added = mysql.parse(mysql.definitions(missing));
            for (TableChange shape : added.values()) {
                known.put(shape.getTable(), "", mysql);
            }
            tables = known;
            lastRecordAt = System.currentTimeMillis();
            return MySqlBinlogSplit.fillTableSchemas(split, added);
        } catch (SQLException e) {
            throw MySqlErrors.explain(e);
        }
    }

    /** Declares the tables that had no snapshot, so that the sink creates them. */
    void declarePending(Consumer<MySqlEvent> out) {
        for (MySqlTable table : undeclared) {
            table.losses().forEach(LOG::warn);
            out.accept(MySqlEvent.declare(table.schema()));
        }
        undeclared.clear();
    }

    /** Called after each poll. Returns whether the binlog has had no change for a while. */
    boolean noteIdleness() {
        boolean idle = isStarted() && System.currentTimeMillis() - lastRecordAt > IDLE_AFTER_MILLIS;
        if (idle) {
            lagMillis = 0L;
        }
        return idle;
    }

    ResumePoint resumePoint() {
        return resumePoint;
    }

    @Override
    public void deserialize(SourceRecord record, Collector<MySqlEvent> out)
            throws IOException, SQLException {
        lastRecordAt = System.currentTimeMillis();

        if (RecordUtils.isSchemaChangeEvent(record)) {
            follow(record, out);
            return;
        }
        resumePoint.afterRow(record);
        Struct value = (Struct) record.value();
        long time = RecordUtils.getMessageTimestamp(record);
        MySqlTable table = tableOf(RecordUtils.getTableId(record));
        if (table.hasKey()) {
            Struct before = value.getStruct("before");
            Struct after = value.getStruct("after");
            out.collect(table.binlogEvent(before, after, Instant.ofEpochMilli(time)));
        } else {
            keylessChanges.inc();
        }
        lagMillis = Math.max(0, lastRecordAt - time);
    }

    private MySqlTable tableOf(TableId id) {
        MySqlTable table = requireNonNull(tables).get(id);
        if (table == null) {
            throw new Db2SinkException(
                    "The binlog has a change of "
                            + id
                            + ", whose columns are not known. A restart reads them from MySQL.");
        }
        return table;
    }

    private void follow(SourceRecord record, Collector<MySqlEvent> out)
            throws IOException, SQLException {
        Document history = RecordUtils.getHistoryRecord(record).document();
        BinlogDdl ddl = new BinlogDdl(history.getString(HistoryRecord.Fields.DDL_STATEMENTS));
        TableId id = RecordUtils.getTableId(record);
        resumePoint.afterDdl(record, ddl);
        if (ddl.truncates()) {
            MySqlTable table = requireNonNull(tables).get(id);
            if (table != null && table.hasKey()) {
                out.collect(MySqlEvent.truncate(table.schema()));
            }
        } else if (ddl.dropsTable()) {
            droppedTables.inc();
            notFollowed(ddl, "Its table in Db2 keeps its rows.");
        } else if (ddl.renamesTable()) {
            renamedTables.inc();
            notFollowed(
                    ddl,
                    "Db2 keeps the rows under the old name. Only later changes go to the new one.");
        } else if (ddl.movesPartitions()) {
            notFollowed(
                    ddl,
                    "The binlog does not hold the rows that this moved, so Db2 stays as it was.");
        }
        boolean described = false;
        for (TableChange change :
                new FlinkJsonTableChangeSerializer()
                        .deserialize(history.getArray(HistoryRecord.Fields.TABLE_CHANGES), true)) {
            if (change.getType() != TableChangeType.DROP) {
                reshape(change.getTable(), ddl, out);
                described = true;
            }
        }
        if (ddl.renamesTable() && !described) {
            throw new UnknownTable(id);
        }
    }

    /** Thrown when a rename brings a table into the selection, as Debezium lacks its shape. */
    static final class UnknownTable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final TableId table;

        UnknownTable(TableId table) {
            this.table = table;
        }

        /** Removes the table's shape, so that {@link #startAt} reads it from MySQL. */
        MySqlSplit forget(MySqlSplit split) {
            if (split.isBinlogSplit()) {
                split.getTableSchemas().remove(table);
            }
            return split;
        }
    }

    private void notFollowed(BinlogDdl ddl, String outcome) {
        if (settings.stopsAtSchemaChange()) {
            throw new BadInputException(
                    String.format(
                            "MySQL ran %s, and schema.change.behavior is exception. Set it to"
                                    + " lenient to go on. %s",
                            ddl, outcome));
        }
        LOG.warn("MySQL ran {}. {}", ddl, outcome);
    }

    private void reshape(Table shape, BinlogDdl ddl, Collector<MySqlEvent> out)
            throws SQLException {
        MySqlTable before = ddl.createsTable() ? null : requireNonNull(tables).get(shape.id());
        MySqlTable after;
        try (MySqlSession mysql = new MySqlSession(settings)) {
            after = requireNonNull(tables).put(shape, ddl.text(), mysql);
        }
        if (!after.hasKey()) {
            LOG.warn(TableSelection.keylessWarning(shape.id()));
            return;
        }
        if (before != null && !before.hasKey()) {
            LOG.warn(
                    "{} has a key now, and its changes are synced from here on. Its older rows need"
                            + " a new snapshot.",
                    shape.id());
        } else if (before != null && ddl.fillsRows()) {
            LOG.warn(
                    "MySQL ran {}. The binlog does not hold the values that this gave to existing"
                            + " rows. Db2 gets them as each row changes.",
                    ddl);
        }
        after.losses().forEach(LOG::warn);
        out.collect(MySqlEvent.declare(after.schema()));
    }

    @Override
    public TypeInformation<MySqlEvent> getProducedType() {
        return MySqlEventSerializer.TYPE;
    }
}
