// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.relational.TableId;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.SnapshotPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.junit.jupiter.api.Test;

/** Drives the enumerator by hand, with far more checkpoints than a job takes. */
class MySqlEnumeratorITCase extends MySqlTestBase {
    private static final int TABLES = 20;

    @Test
    @SuppressWarnings("unchecked")
    void everyCheckpointWhileTablesAreCutAccountsForEveryChunk() throws Exception {
        sql(
                "CREATE TABLE t0 (id CHAR(2) PRIMARY KEY); INSERT INTO t0 VALUES ('a'), ('b'),"
                        + " ('c'), ('d'), ('e'), ('f'), ('g'), ('h');"
                        + IntStream.range(1, TABLES)
                                .mapToObj(
                                        i ->
                                                "CREATE TABLE t%1$s LIKE t0; INSERT INTO t%1$s TABLE t0;"
                                                        .formatted(i))
                                .collect(Collectors.joining()));
        Path file = pipeline("  scan.incremental.snapshot.chunk.size: 2\n", "");
        MySqlSettings settings =
                new MySqlSettings(
                        PipelineFile.read(file, Map.of()).section("source"),
                        List.of(),
                        SchemaChangeBehavior.LENIENT);
        SplitEnumeratorContext<MySqlSplit> context =
                (SplitEnumeratorContext<MySqlSplit>)
                        Proxy.newProxyInstance(
                                getClass().getClassLoader(),
                                new Class<?>[] {SplitEnumeratorContext.class},
                                (proxy, method, arguments) ->
                                        method.getName().equals("currentParallelism") ? 2 : null);
        EnumeratorStateSerializer serializer = new EnumeratorStateSerializer();

        try (MySqlEnumerator enumerator = new MySqlEnumerator(settings, context, null)) {
            enumerator.start();
            SnapshotPendingSplitsState state;
            do {
                byte[] bytes = serializer.serialize(enumerator.snapshotState(1));
                state =
                        ((HybridPendingSplitsState)
                                        serializer.deserialize(serializer.getVersion(), bytes)
                                                .splits)
                                .getSnapshotPendingSplits();
                assertComplete(state);
            } while (!state.getRemainingTables().isEmpty());
        }
    }

    private static void assertComplete(SnapshotPendingSplitsState state) {
        long finished =
                state.getRemainingSplits().stream()
                        .filter(chunk -> chunk.getSplitEnd() == null)
                        .count();
        assertThat(finished + state.getRemainingTables().size()).isEqualTo(TABLES);
        TableId current = state.getChunkSplitterState().getCurrentSplittingTableId();
        if (current != null) {
            assertThat(state.getRemainingSplits())
                    .filteredOn(chunk -> chunk.getTableId().equals(current))
                    .hasSize(state.getChunkSplitterState().getNextChunkId());
        }
    }
}
