// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.golden.GoldenSql;
import java.io.IOException;
import java.util.List;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.junit.jupiter.api.Test;

/** Runs every drop, rename and truncate, and compares the SQL with docs/sql. */
class GoldenCdcSqlITCase extends PipelineTestBase {

    @Test
    void destructiveChangesAndTheirJournal() throws IOException {
        String columns = "(ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER, NOTE VARCHAR(48))";
        db.execute(
                "CREATE TABLE APP.ORDERS " + columns,
                "CREATE TABLE APP.TAGS " + columns,
                "CREATE TABLE APP.CARTS " + columns,
                "CREATE TABLE APP.CART_ITEMS (ID INTEGER REFERENCES APP.CARTS)");
        pipeline.parallelism = 1;
        pipeline.sink.put("sink.delivery-guarantee", "at-least-once");

        SourceTable orders = table("app.orders", SourceTable.keyed());
        orders.truncate();
        orders.renameColumn("note", "it's \"odd\"");
        orders.dropColumn("amount");
        orders.write(1);
        orders.drop();
        table("app.carts", SourceTable.keyed()).truncate();
        SourceTable tags = table("app.tags", SourceTable.keyed());
        binlog.add(new DropColumnEvent(tags.id, List.of("amount", "note")));

        start();
        // Only a writer that starts once the journal exists reads it.
        resubmitFrom(checkpoint());
        checkpoint();

        GoldenSql.assertFileLists("flink-cdc-sink.sql", db.statements());
    }
}
