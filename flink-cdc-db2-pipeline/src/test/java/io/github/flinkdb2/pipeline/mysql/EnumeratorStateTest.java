// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.debezium.relational.history.TableChanges.TableChangeType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Types;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.assigners.AssignerStatus;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.SnapshotPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.junit.jupiter.api.Test;

class EnumeratorStateTest {
    private static final TableId KEPT = new TableId("app", null, "kept");
    private static final TableId GONE = new TableId("app", null, "gone");
    private static final Path VERSION_1 = Path.of("src/test/resources/enumerator-state-v1.bin");

    private final EnumeratorStateSerializer serializer = new EnumeratorStateSerializer();

    private static PendingSplitsState cutting(TableId current, TableId... remaining) {
        return new HybridPendingSplitsState(
                new SnapshotPendingSplitsState(
                        List.of(),
                        List.of(),
                        new LinkedHashMap<>(),
                        Map.of(),
                        Map.of(),
                        AssignerStatus.INITIAL_ASSIGNING,
                        List.of(remaining),
                        false,
                        true,
                        current == null
                                ? ChunkSplitterState.NO_SPLITTING_TABLE_STATE
                                : new ChunkSplitterState(
                                        current, ChunkSplitterState.ChunkBound.middleOf(5), 1)),
                false);
    }

    private static EnumeratorState state() {
        Table table =
                Table.editor()
                        .tableId(KEPT)
                        .addColumn(
                                Column.editor()
                                        .name("id")
                                        .type("INT")
                                        .jdbcType(Types.INTEGER)
                                        .create())
                        .setPrimaryKeyNames("id")
                        .create();
        MySqlBinlogSplit start =
                new MySqlBinlogSplit(
                        "baseline",
                        BinlogOffset.ofBinlogFilePosition("binlog.000007", 157),
                        BinlogOffset.ofNonStopping(),
                        List.of(),
                        Map.of(KEPT, new TableChange(TableChangeType.CREATE, table)),
                        0);
        return new EnumeratorState(
                cutting(null, KEPT), new BinlogBaseline(start), "app\\..*", List.of("app.日志"));
    }

    private static void assertIsTheState(EnumeratorState read) {
        assertThat(read.splits).isEqualTo(cutting(null, KEPT));
        assertThat(read.baseline.asSplit().getStartingOffset().getFilename())
                .isEqualTo("binlog.000007");
        assertThat(read.baseline.asSplit().getStartingOffset().getPosition()).isEqualTo(157);
        assertThat(read.baseline.tables())
                .singleElement()
                .satisfies(
                        table -> assertThat(table.primaryKeyColumnNames()).containsExactly("id"));
        assertThat(read.selectionRegex).isEqualTo("app\\..*");
        assertThat(read.keylessTables).containsExactly("app.日志");
    }

    @Test
    void readsWhatItWrites() throws IOException {
        assertIsTheState(
                serializer.deserialize(serializer.getVersion(), serializer.serialize(state())));
    }

    @Test
    void readsTheBytesOfVersion1() throws IOException {
        assertIsTheState(serializer.deserialize(1, Files.readAllBytes(VERSION_1)));
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(2, new byte[0]))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("version 2");
    }

    @Test
    void aRestoreForgetsATableThatWasDroppedBeforeItWasCut() {
        assertThat(DroppedTables.forget(cutting(GONE, GONE, KEPT), new HashSet<>(List.of(KEPT))))
                .isEqualTo(cutting(null, KEPT));
    }
}
