// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.flinkdb2.golden.GoldenSql;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.support.Db2Server;
import io.github.flinkdb2.support.TestDatabase;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Asks the database whether it does what the sink relies on. On the embedded test database this
 * shows only that it makes the same assumptions.
 */
class ServerCheckITCase {
    @RegisterExtension final TestDatabase db = new TestDatabase();

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void everyProbePassesAndNothingElseIsTouched() throws Exception {
        BranchId foreign = prepareARow();

        CheckReport report =
                CheckReport.of(
                        CheckReport.configFor(db.url(), db.username(), db.password()),
                        Duration.ofMinutes(15),
                        () -> false);

        // Surefire keeps what a test prints in its report.
        System.out.println(report.text());
        assertThat(report.labelled("FAILED")).isEmpty();
        assertThat(report.passed()).isTrue();
        assertThat(report.text())
                .contains("Server: ", "locklist=", " 0 failed, 0 unknown, 0 not run");
        assertThat(db.inDoubt())
                .map(xid -> BranchId.decode(xid).orElseThrow())
                .containsExactly(foreign);
        commitTheRow(foreign);
        if (db.isEmbedded()) {
            assertThat(db.embedded().statements())
                    .filteredOn(
                            sql ->
                                    !sql.matches(
                                                    "(SELECT|SET|CALL|DECLARE|INSERT INTO"
                                                            + " SESSION\\.\\S+) .*")
                                            && !sql.contains("\"FLINK_DB2_CHECK_"))
                    .containsExactly("INSERT INTO T VALUES (1)");
            GoldenSql.assertFileLists("server-check.sql", ownStatements());
            report.assertNothingIsLeft(db.embedded());
        }
    }

    /** The other files of docs/sql have the forms of the rest. */
    private List<String> ownStatements() {
        return db.embedded().statements().stream()
                .filter(
                        sql ->
                                sql.matches(
                                        "(CREATE|DROP) SCHEMA .*|SELECT .*VARCHAR\\(42\\).*|.* ADD"
                                                + " CONSTRAINT .*"))
                .map(
                        sql ->
                                sql.replaceAll("CHECK_[0-9A-F]{8}", "CHECK_xxxxxxxx")
                                        .replaceAll("xxxxxxxx_\\d+", "xxxxxxxx_n"))
                .toList();
    }

    /** The check cannot ask this, as it may not restart a user's server. */
    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void preparedBranchSurvivesServerRestart() throws Exception {
        assumeTrue(
                Db2Server.canRestart(),
                "needs a server that the test can restart: give -Ddb2.container=true");
        BranchId branch = prepareARow();

        Db2Server.restart();

        await().atMost(Duration.ofMinutes(5))
                .ignoreExceptions()
                .until(() -> db.inDoubt().size() == 1);
        commitTheRow(branch);
    }

    private BranchId prepareARow() throws Exception {
        db.execute("CREATE TABLE T (K INTEGER NOT NULL PRIMARY KEY)");
        BranchId branch = new BranchId("a-job", 0, UUID.randomUUID(), 1, 0);
        XAConnection xa = db.connectXa();
        try (Statement statement = xa.getConnection().createStatement()) {
            xa.getXAResource().start(branch, XAResource.TMNOFLAGS);
            statement.execute("INSERT INTO T VALUES (1)");
            xa.getXAResource().end(branch, XAResource.TMSUCCESS);
            xa.getXAResource().prepare(branch);
        } finally {
            xa.close();
        }
        return branch;
    }

    private void commitTheRow(BranchId branch) throws Exception {
        XAConnection xa = db.connectXa();
        try {
            xa.getXAResource().commit(branch, false);
        } finally {
            xa.close();
        }
        assertThat(db.query("SELECT K FROM T")).containsExactly(List.of(1));
    }
}
