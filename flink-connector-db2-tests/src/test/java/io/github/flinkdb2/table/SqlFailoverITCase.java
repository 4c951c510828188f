// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import static io.github.flinkdb2.table.SqlSession.exactlyOnce;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.support.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queries with retractions, at parallelism 4 and across a failover, against a model. */
class SqlFailoverITCase {
    private static final int EVENTS = 20_000;
    private static final int ACCOUNTS = 400;
    private static final int REGIONS = 7;
    private static final AtomicBoolean CRASHED = new AtomicBoolean();

    @RegisterExtension final TestDatabase db = new TestDatabase();

    /** Trickles until some checkpoints with rows are complete, then fails once. */
    private static final class CrashOnce extends RichMapFunction<Long, Long>
            implements CheckpointListener {
        private int rows;
        private int rowsAtCheckpoint;
        private int checkpoints;

        @Override
        public Long map(Long n) {
            rows++;
            if (!CRASHED.get()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(rows < EVENTS / 8 ? 2 : 50));
                if (checkpoints >= 3 && rows > rowsAtCheckpoint + 20 && !CRASHED.getAndSet(true)) {
                    throw new IllegalStateException("A crash on purpose");
                }
            }
            return n;
        }

        @Override
        public void notifyCheckpointComplete(long id) {
            if (rows > 200 && ++checkpoints <= 3) {
                rowsAtCheckpoint = rows;
            }
        }
    }

    @Test
    void aGroupByAJoinAndAnAppendEndEqualToTheModel() throws Exception {
        CRASHED.set(false);
        SqlSession sql =
                new SqlSession(
                        db,
                        "parallelism.default",
                        "4",
                        "execution.checkpointing.interval",
                        "200 ms",
                        "pipeline.object-reuse",
                        "true",
                        "restart-strategy.type",
                        "fixed-delay",
                        "restart-strategy.fixed-delay.attempts",
                        "1",
                        "restart-strategy.fixed-delay.delay",
                        "10 ms");
        sql.tables.createTemporaryView(
                "numbers", sql.env.fromSequence(0, EVENTS - 1).map(new CrashOnce()));
        sql.run(
                        "CREATE TEMPORARY VIEW payments AS SELECT f0 AS id, MOD(f0 * f0 / 13, %d) AS account, MOD(f0, 11) AS amount FROM numbers"
                                .formatted(ACCOUNTS))
                .run(
                        "CREATE TEMPORARY VIEW balances AS SELECT account, SUM(amount) AS balance,"
                                + " COUNT(*) AS n FROM payments GROUP BY account")
                .run(
                        "CREATE TEMPORARY VIEW regions AS SELECT MOD(f0, %d) AS region, MAX(f0) AS latest FROM numbers WHERE MOD(f0, 1000) < %<d GROUP BY MOD(f0, %<d)"
                                .formatted(REGIONS))
                .declare("log", "id BIGINT", exactlyOnce("log"))
                .declare(
                        "histogram",
                        "n BIGINT, accounts BIGINT, PRIMARY KEY (n) NOT ENFORCED",
                        exactlyOnce("histogram")
                                + ", 'sink.commit-protocol' = 'staged', 'sink.table-organization' ="
                                + " 'column'")
                .declare(
                        "joined",
                        "account BIGINT, balance BIGINT, latest BIGINT, PRIMARY KEY (account) NOT"
                                + " ENFORCED",
                        exactlyOnce("joined"))
                .runTogether(
                        "INSERT INTO log SELECT id FROM payments",
                        // Each payment takes its account out of one group, which may vanish, and
                        // into the next.
                        "INSERT INTO histogram SELECT n, COUNT(*) FROM balances GROUP BY n",
                        // The account's partner changes with its balance, and a third of them have
                        // none.
                        "INSERT INTO joined SELECT account, balance, latest FROM balances JOIN"
                                + " regions ON MOD(balance, 10) = region");

        assertEqualToTheModel();
        assertThat(db.inDoubt()).isEmpty();
    }

    private void assertEqualToTheModel() {
        Map<Long, Long> balances = new TreeMap<>();
        Map<Long, Long> counts = new HashMap<>();
        Map<Long, Long> latest = new HashMap<>();
        for (long id = 0; id < EVENTS; id++) {
            balances.merge(id * id / 13 % ACCOUNTS, id % 11, Long::sum);
            counts.merge(id * id / 13 % ACCOUNTS, 1L, Long::sum);
            if (id % 1000 < REGIONS) {
                latest.put(id % REGIONS, id);
            }
        }
        Map<Long, Long> histogram =
                counts.values().stream()
                        .collect(
                                Collectors.groupingBy(n -> n, TreeMap::new, Collectors.counting()));

        assertThat(db.query("SELECT ID FROM APP.LOG ORDER BY ID"))
                .isEqualTo(LongStream.range(0, EVENTS).mapToObj(List::of).toList());
        assertThat(db.query("SELECT N, ACCOUNTS FROM APP.HISTOGRAM ORDER BY N"))
                .isEqualTo(
                        histogram.entrySet().stream()
                                .map(group -> List.of(group.getKey(), group.getValue()))
                                .toList());
        assertThat(db.query("SELECT ACCOUNT, BALANCE, LATEST FROM APP.JOINED ORDER BY ACCOUNT"))
                .isNotEmpty()
                .isEqualTo(
                        balances.entrySet().stream()
                                .filter(account -> latest.containsKey(account.getValue() % 10))
                                .map(
                                        account ->
                                                List.of(
                                                        account.getKey(),
                                                        account.getValue(),
                                                        latest.get(account.getValue() % 10)))
                                .toList());
    }
}
