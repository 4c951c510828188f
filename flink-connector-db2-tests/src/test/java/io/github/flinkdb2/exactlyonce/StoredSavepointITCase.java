// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

/**
 * A savepoint that an earlier release took must open, whole. This one is from Flink 1.20, so that
 * every supported line reads it. It holds a committed branch, a gated row and a table's last shape.
 */
@BothProtocols
class StoredSavepointITCase extends ExactlyOnceTestBase {
    private static Change item(ColumnType valueType, int id, long value) {
        TableSchema items =
                TableSchema.builder(TableId.of("app", "items"))
                        .column("id", ColumnType.INTEGER)
                        .column("v", valueType)
                        .primaryKey("id")
                        .build();
        return Change.of(items, RowKind.INSERT, id, value);
    }

    @Test
    void version1IsRestored() throws Exception {
        assumeTrue(
                db.username().equalsIgnoreCase("db2inst1"),
                "the savepoint names that user's marker table");
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, V INTEGER)",
                "INSERT INTO APP.ITEMS VALUES (1, 10)",
                "CREATE TABLE FLINK_DB2_COMMITS (ATTEMPT VARCHAR(144 OCTETS) NOT NULL, SEQ BIGINT"
                    + " NOT NULL, PREFIX VARCHAR(256 OCTETS), WRITTEN_AT TIMESTAMP(6), PRIMARY KEY"
                    + " (ATTEMPT, SEQ))",
                "INSERT INTO FLINK_DB2_COMMITS VALUES ('c1088ac2-7804-4026-a4e2-30894735fa23', 1,"
                        + " 'job', CURRENT TIMESTAMP)");
        // The source resumes after the first two events, so they must come from the savepoint.
        job.send("read before", "read before", item(ColumnType.BIGINT, 2, Long.MAX_VALUE));

        job.parallelism(3)
                .restore(Path.of(getClass().getResource("/savepoint-v1").toURI()).toString())
                .finish();

        assertThat(db.query("SELECT ID, V FROM APP.ITEMS ORDER BY ID"))
                .containsExactly(List.of(1, 11L), List.of(2, Long.MAX_VALUE));
        assertNothingIsLeft();
    }
}
