// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.JccDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.types.RowKind;

/**
 * Each number is appended to one table and upserted into a hot key of another. A lost or repeated
 * row shows.
 */
final class Workload {

    private static final int KEYS = 7;
    private static final TableSchema EVENTS =
            TableSchema.builder(TableId.of("app", "events")).column("n", ColumnType.BIGINT).build();
    private static final TableSchema LATEST =
            TableSchema.builder(TableId.of("app", "latest"))
                    .column("k", ColumnType.BIGINT)
                    .column("n", ColumnType.BIGINT)
                    .primaryKey("k")
                    .build();

    private Workload() {}

    static List<Change> changes(int count) {
        List<Change> changes = new ArrayList<>();
        for (long number = 0; number < count; number++) {
            changes.add(Change.of(EVENTS, RowKind.INSERT, number));
            changes.add(
                    Change.of(
                            LATEST,
                            number < KEYS ? RowKind.INSERT : RowKind.UPDATE_AFTER,
                            number % KEYS,
                            number));
        }
        return changes;
    }

    static void assertWrittenOnce(JccDatabase db, int count) {
        assertThat(db.query("SELECT COUNT(*) FROM APP.EVENTS")).containsExactly(List.of(count));
        assertNothingLost(db, count);
    }

    static void assertNothingLost(JccDatabase db, int count) {
        assertThat(db.query("SELECT DISTINCT N FROM APP.EVENTS ORDER BY N"))
                .isEqualTo(LongStream.range(0, count).mapToObj(List::of).toList());
        assertThat(db.query("SELECT K, N FROM APP.LATEST ORDER BY N"))
                .isEqualTo(
                        LongStream.range(count - KEYS, count)
                                .mapToObj(n -> List.of(n % KEYS, n))
                                .toList());
    }
}
