// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that one release has staged are applied by every later one. */
class StoredFlushITCase extends ExactlyOnceTestBase {
    private static final String STAGING = "\"FLINK_DB2_STAGED_job\"";

    StoredFlushITCase() {
        protocol = Delivery.STAGED;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyFormatIsApplied(int format) throws Exception {
        TableSchema items =
                TableSchema.builder(TableId.of("app", "items"))
                        .column("id", ColumnType.INTEGER)
                        .column("v", ColumnType.string(1))
                        .primaryKey("id")
                        .build();
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, V VARCHAR(1))",
                "INSERT INTO APP.ITEMS VALUES (2, 'b')");
        job.set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO)
                .manualCheckpoints();
        job.send(
                Change.of(items, RowKind.INSERT, 1, "a"),
                Change.of(items, RowKind.DELETE, 2, null),
                Change.of(items, RowKind.INSERT, 3, "too long"));
        String savepoint = job.start().awaitRead().savepoint();
        job.cancel();
        assertThat(db.query("SELECT FORMAT, ROW_COUNT FROM " + STAGING))
                .containsExactly(List.of(2, 3));

        byte[] fixture =
                Files.readAllBytes(Path.of("src/test/resources/staged-flush-v" + format + ".bin"));
        db.execute(
                "UPDATE "
                        + STAGING
                        + " SET FORMAT = "
                        + format
                        + ", FLUSH = BX'"
                        + HexFormat.of().formatHex(fixture)
                        + "'");
        job.restore(savepoint).finish();

        assertThat(db.query("SELECT * FROM APP.ITEMS")).containsExactly(List.of(1, "a"));
        assertThat(db.query("SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS"))
                .containsExactly(List.of("event 2"));
    }
}
