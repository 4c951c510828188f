// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.util.ExceptionUtils;

/** What {@link LimitsITCase} runs in a JVM of its own. */
final class SmallHeapJobs {
    private SmallHeapJobs() {}

    public static void main(String[] args) {
        // Flink's threads would keep the JVM alive after a failure.
        Thread.currentThread()
                .setUncaughtExceptionHandler(
                        (thread, failure) -> {
                            System.out.println(ExceptionUtils.stringifyException(failure));
                            System.exit(1);
                        });
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            writeThreeTimesTheHeap(db);
            sendTooManyColumns(db);
        }
        System.exit(0);
    }

    /** No timer, row count or checkpoint flushes here, only the default limit on bytes. */
    private static void writeThreeTimesTheHeap(EmbeddedDb2 db) {
        db.execute("CREATE TABLE APP.TOTAL (N BIGINT)", "INSERT INTO APP.TOTAL VALUES (0)");
        try (SinkJob job = new SinkJob(db.url(), "user", "password")) {
            job.set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO)
                    .set(Db2SinkOptions.FLUSH_MAX_ROWS, 0)
                    .withoutCheckpoints()
                    .statement(
                            "UPDATE APP.TOTAL SET N = N + LENGTH(CAST(? AS VARCHAR(30000)))",
                            letter -> new Object[] {((String) letter).repeat(30_000)})
                    .sendAll(Collections.nCopies(10_000, "x"))
                    .run();
        }
        System.out.println(
                "Characters written: " + db.query("SELECT N FROM APP.TOTAL").get(0).get(0));
    }

    private static void sendTooManyColumns(EmbeddedDb2 db) {
        TableSchema wide =
                TableSchema.of(
                        TableId.of("app", "wide"),
                        IntStream.range(0, 100_000)
                                .mapToObj(i -> Column.of("c" + i, ColumnType.INTEGER))
                                .toList(),
                        List.of());
        try (SinkJob job = new SinkJob(db.url(), "user", "password")) {
            System.out.println(job.runToFailure(wide).getMessage());
        }
    }
}
