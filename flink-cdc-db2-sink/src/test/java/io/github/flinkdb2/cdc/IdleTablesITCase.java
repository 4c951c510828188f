// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that has left the cache comes back as it was. */
class IdleTablesITCase extends PipelineTestBase {
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void moreTablesThanTheCacheHoldsFollowTheirChangesAcrossACrash(int parallelism) {
        allowRestarts(1);
        pipeline.parallelism = parallelism;
        pipeline.sink.put("sink.max-cached-tables", "1");
        List<SourceTable> tables =
                Stream.of("a", "b", "c")
                        .map(name -> table("shop." + name, SourceTable.keyed()))
                        .toList();
        tables.forEach(SourceTable::grow);
        start();
        checkpoint();
        tables.forEach(SourceTable::grow);
        tables.get(0).addColumn("status", DataTypes.VARCHAR(12), "new");
        tables.get(1).renameColumn("note", "remark");
        tables.get(2).widenToBigint("amount");
        tables.forEach(SourceTable::churn);
        tables.get(0).put(Map.of("id", 500, "amount", 1));
        crashTask();
        tables.forEach(SourceTable::churn);
        commitAll();

        tables.forEach(this::assertEqualToSource);
    }

    @Test
    void aBatchJobKeepsItsSchemasSinceItHasNoCoordinatorToAsk() {
        pipeline.topology = Pipeline.Topology.BATCH;
        pipeline.sink.put("sink.max-cached-tables", "1");
        List<SourceTable> tables =
                List.of(table("shop.a", SourceTable.keyed()), table("shop.b", SourceTable.keyed()));
        tables.forEach(SourceTable::grow);
        tables.forEach(SourceTable::grow);
        run();

        tables.forEach(this::assertEqualToSource);
    }
}
