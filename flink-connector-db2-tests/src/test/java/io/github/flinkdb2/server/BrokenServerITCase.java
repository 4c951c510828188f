// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.internal.engine.BrokenRule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The server check on a database that breaks Db2's rules, fails or is slow. */
class BrokenServerITCase {
    /** The rules of one group do not hide each other's failures, so they share a run. */
    private static final List<Map<BrokenRule, String>> GROUPS =
            List.of(
                    Map.ofEntries(
                            entry(
                                    BrokenRule.TRUNCATES_TEXT,
                                    "Batches: a value that is too long.*The count of row 2 is"
                                            + " wrong."),
                            entry(
                                    BrokenRule.EMPTY_IS_NULL,
                                    "Types: an empty string. '' came back from .* as null."),
                            entry(
                                    BrokenRule.SHIFTS_TIMES,
                                    "Types: TIMESTAMP.*T02:30 came back from .*03:30.*"),
                            entry(
                                    BrokenRule.COUNTS_MISSING_ROWS,
                                    "Batches: the counts.*but found \\[1, 1, 1]."),
                            entry(
                                    BrokenRule.COMMITS_UNKNOWN,
                                    "XA: a second commit.*Db2 accepted the commit.*"),
                            entry(
                                    BrokenRule.LOSES_PREPARED,
                                    "XA: a prepared transaction outlives.*no longer locked.")),
                    Map.ofEntries(
                            entry(
                                    BrokenRule.REPLACES_CHARACTERS,
                                    "Types: text outside of ASCII.*came back.*"),
                            entry(
                                    BrokenRule.HIDES_REFUSED_ROWS,
                                    "Batches: a duplicate key.*Db2 accepted.*"),
                            entry(
                                    BrokenRule.HIDES_PREPARED,
                                    "XA: a connection prepares two.*but found \\[].")),
                    Map.ofEntries(
                            entry(
                                    BrokenRule.REVERSES_BATCHES,
                                    "Batches: rows are applied in their order. Expected.*"),
                            entry(
                                    BrokenRule.LOCKS_TABLES,
                                    "Locks: writers of different keys.*SQLCODE=-911.*")));

    @AutoClose final EmbeddedDb2 db = EmbeddedDb2.inMemory();

    /** Most of a run is spent waiting for locks, so the runs overlap. */
    @Test
    void eachBrokenRuleIsReported() throws Exception {
        List<FutureTask<Boolean>> runs =
                GROUPS.stream()
                        .map(group -> new FutureTask<>(() -> expectFailures(group)))
                        .toList();
        runs.forEach(run -> new Thread(run).start());
        for (FutureTask<Boolean> run : runs) {
            assertThat(run.get()).as("whether the check passed").isFalse();
        }
    }

    private static boolean expectFailures(Map<BrokenRule, String> group) throws SQLException {
        try (EmbeddedDb2 broken = EmbeddedDb2.inMemory()) {
            for (BrokenRule rule : group.keySet()) {
                rule.applyTo(broken.url());
            }
            BrokenRule.NEVER_TIMES_OUT.applyTo(broken.url());

            CheckReport report = CheckReport.of(broken, () -> false);

            group.forEach(
                    (rule, failure) ->
                            assertThat(report.labelled("FAILED"))
                                    .as(rule.name())
                                    .anyMatch(line -> line.matches(failure)));
            assertThat(report.labelled("unknown"))
                    .singleElement()
                    .asString()
                    .contains("times out", "--time-limit");
            assertThat(report.labelled("ok"))
                    .contains(
                            "Types: BIGINT",
                            "Locks: a lost connection's transaction is rolled back");
            report.assertNothingIsLeft(broken);
            return report.passed();
        }
    }

    /** The reply to the prepare never comes, so the check must cut its own connection. */
    @Test
    void anInterruptRollsBackAPreparedTransaction() {
        Fault hang = db.faults().after(Call.PREPARE).skip(1).delay(Duration.ofHours(1));

        CheckReport report = CheckReport.of(db, () -> hang.fired() > 0);

        assertThat(report.passed()).isFalse();
        assertThat(report.labelled("FAILED")).isEmpty();
        assertThat(report.text()).contains("Interrupted after");
        report.assertNothingIsLeft(db);
    }

    @Test
    void aServerThatHangsMeetsTheTimeLimit() {
        db.faults().before(Call.WRITE).delay(Duration.ofHours(1));

        CheckReport report =
                CheckReport.of(
                        CheckReport.configFor(db.url(), "tester", "any"),
                        Duration.ofSeconds(2),
                        () -> false);

        assertThat(report.passed()).isFalse();
        assertThat(report.text())
                .contains("The time limit of 2 s was reached", "0 passed, 0 failed");
        report.assertNothingIsLeft(db);
    }

    @Test
    void aLostConnectionFailsOnlyItsProbe() {
        db.faults().before(Call.WRITE).cut();
        Fault later = db.faults().before(Call.WRITE).matching("DELETE").run(() -> {});

        CheckReport report = CheckReport.of(db, () -> later.fired() > 0);

        assertThat(report.labelled("FAILED")).singleElement().asString().contains("-4499");
        assertThat(report.labelled("ok")).hasSize(3);
        report.assertNothingIsLeft(db);
    }

    @Test
    void aFasterFormMayBeRefusedButNotWrong() throws SQLException {
        BrokenRule.HIDES_REFUSED_ROWS.applyTo(db.url());
        Fault refused = db.faults().before(Call.WRITE).matching("HASH(").fail(-551);

        CheckReport report = CheckReport.of(db, () -> refused.fired() > 0);

        assertThat(report.labelled("unknown"))
                .singleElement()
                .asString()
                .contains("Faster forms: a large value", "one-row statements", "-551");
        assertThat(report.labelled("FAILED"))
                .anyMatch(line -> line.matches("Faster forms: a bad row.*Db2 accepted.*"));
    }

    @Test
    void whatCannotBeDroppedIsNamedWithStatementsThatDropIt() {
        Fault written = db.faults().after(Call.WRITE).run(() -> {});
        db.faults().before(Call.DDL).matching("DROP TABLE").fail(-551);

        CheckReport report = CheckReport.of(db, () -> written.fired() > 0);

        assertThat(report.text()).endsWith("Something is left in Db2: see above.");
        db.execute(report.labelled("FAILED").get(0).replaceFirst(".*Run: ", "").split(";"));
        assertThat(db.query("SELECT 1 FROM SYSCAT.TABLES WHERE TABNAME LIKE 'FLINK%'")).isEmpty();
    }
}
