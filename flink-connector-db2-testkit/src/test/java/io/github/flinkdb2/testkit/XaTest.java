// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XaTest extends EmbeddedDb2TestBase {

    private static final String CREATE =
            "CREATE TABLE T (ID INT NOT NULL PRIMARY KEY, NOTE CLOB(1M))";
    private static final String INSERT = "INSERT INTO T VALUES (1, REPEAT('x', 9000))";

    @BeforeEach
    void createTable() {
        db.execute(CREATE);
    }

    @Test
    void preparedBranchOutlivesItsConnection() throws Exception {
        XAConnection first = db.connectXa();
        assertThat(branch(first, xid(1), INSERT).prepare(xid(1))).isEqualTo(XAResource.XA_OK);
        first.close();
        XAResource second = db.connectXa().getXAResource();
        assertThat(second.recover(XAResource.TMSTARTRSCAN)).containsExactly(xid(1));
        assertThat(second.recover(XAResource.TMNOFLAGS)).isEmpty();
        assertThat(db.query("SELECT ID FROM T")).isEmpty();

        second.commit(xid(1), false);

        assertThat(db.query("SELECT ID FROM T")).hasSize(1);
        assertThat(xaCode(() -> second.commit(xid(1), false))).isEqualTo(XAException.XAER_NOTA);
        assertThat(db.unfinishedBranches()).isZero();
    }

    @Test
    void prepareAndCommitAreOnDiskWhenTheyReturn(@TempDir Path folder) throws Exception {
        try (EmbeddedDb2 file = EmbeddedDb2.at(folder.resolve("db"))) {
            file.execute(CREATE);
            XAResource resource = branch(file.connectXa(), xid(1), INSERT);
            resource.prepare(xid(1));
            Files.copy(folder.resolve("db.mv.db"), folder.resolve("prepared.mv.db"));
            resource.commit(xid(1), false);
            Files.copy(folder.resolve("db.mv.db"), folder.resolve("committed.mv.db"));
        }
        try (EmbeddedDb2 crashed = EmbeddedDb2.at(folder.resolve("committed"))) {
            assertThat(crashed.inDoubt()).isEmpty();
            assertThat(crashed.query("SELECT ID FROM T")).hasSize(1);
        }
        try (EmbeddedDb2 crashed = EmbeddedDb2.at(folder.resolve("prepared"))) {
            assertThat(crashed.inDoubt()).containsExactly(xid(1));
            branch(crashed.connectXa(), xid(2), "INSERT INTO T VALUES (2, '')").prepare(xid(2));
            branch(crashed.connectXa(), xid(3), "INSERT INTO T VALUES (3, '')");
        }
        try (EmbeddedDb2 reopened = EmbeddedDb2.at(folder.resolve("prepared"))) {
            assertThat(reopened.inDoubt()).containsExactlyInAnyOrder(xid(1), xid(2));
            Connection other = reopened.connect();
            run(other, "SET CURRENT LOCK TIMEOUT 0");
            assertThat(sqlCode(() -> run(other, "ALTER TABLE T ADD X INT"))).isEqualTo(-911);
            assertThat(sqlCode(() -> run(other, INSERT))).isEqualTo(-911);
            assertThat(reopened.query("SELECT NOTE FROM T")).isEmpty();

            reopened.connectXa().getXAResource().commit(xid(1), false);
            reopened.connectXa().getXAResource().rollback(xid(2));

            assertThat(reopened.query("SELECT NOTE FROM T"))
                    .containsExactly(List.of("x".repeat(9000)));
            run(other, "ALTER TABLE T ADD X INT");
        }
    }

    @Test
    void branchThatChangedNothingVotesReadOnly() throws Exception {
        assertThat(branch(db.connectXa(), xid(1), "DELETE FROM T").prepare(xid(1)))
                .isEqualTo(XAResource.XA_RDONLY);
        assertThat(db.unfinishedBranches()).isZero();
    }

    @Test
    void refusesLocalControlInsideBranch() throws Exception {
        XAConnection xa = db.connectXa();
        Connection connection = xa.getConnection();
        XAResource resource = xa.getXAResource();
        connection.setAutoCommit(false);
        run(connection, INSERT);
        assertThat(xaCode(() -> resource.start(xid(1), 0))).isEqualTo(XAException.XAER_OUTSIDE);
        connection.rollback();
        resource.start(xid(1), 0);

        assertThat(sqlCode(connection::commit)).isEqualTo(-4200);
        assertThat(sqlCode(() -> connection.setAutoCommit(true))).isEqualTo(-4201);
        assertThat(sqlCode(connection::setSavepoint)).isEqualTo(-20111);
        assertThat(sqlCode(() -> run(connection, "DROP TABLE T"))).isEqualTo(-30090);
        assertThat(xaCode(() -> resource.rollback(xid(1)))).isEqualTo(XAException.XAER_PROTO);
        assertThat(xaCode(() -> db.connectXa().getXAResource().start(xid(1), 0)))
                .isEqualTo(XAException.XAER_DUPID);
    }

    @Test
    void endedBranchKeepsItsLocksUntilRolledBack() throws Exception {
        XAConnection xa = db.connectXa();
        branch(xa, xid(1), INSERT);
        xa.close();
        assertThat(db.inDoubt()).isEmpty();
        assertThat(sqlCode(() -> run(impatient(), INSERT))).isEqualTo(-911);

        db.connectXa().getXAResource().rollback(xid(1));

        assertThat(run(impatient(), INSERT)).isOne();
    }

    @Test
    void timeoutFreesEndedBranchButNotPreparedOne() throws Exception {
        XAConnection xa = db.connectXa();
        xa.getXAResource().setTransactionTimeout(2);
        branch(xa, xid(1), "INSERT INTO T VALUES (2, '')").prepare(xid(1));
        branch(xa, xid(2), INSERT);

        db.execute(INSERT);

        assertThat(xaCode(() -> xa.getXAResource().prepare(xid(2))))
                .isEqualTo(XAException.XAER_NOTA);
        assertThat(db.inDoubt()).containsExactly(xid(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE T ADD X INT",
                "DROP TABLE T",
                "TRUNCATE TABLE T IMMEDIATE",
                "CALL SYSPROC.ADMIN_CMD('REORG TABLE T')"
            })
    void ddlWaitsForPreparedBranch(String ddl) throws Exception {
        XAResource resource = branch(db.connectXa(), xid(1), INSERT);
        resource.prepare(xid(1));
        assertThat(sqlCode(() -> run(impatient(), ddl)))
                .isEqualTo(ddl.contains("REORG") ? -2216 : -911);

        Future<Integer> waiting = blocked(() -> run(db.connect(), ddl));
        resource.commit(xid(1), false);

        assertThat(waiting.get()).isZero();
    }

    @Test
    void lockTimeoutLosesTheBranch() throws Exception {
        run(transaction(), INSERT);
        XAConnection xa = db.connectXa();
        Connection connection = xa.getConnection();
        run(connection, "SET CURRENT LOCK TIMEOUT 0");
        xa.getXAResource().start(xid(1), 0);
        run(connection, "INSERT INTO T VALUES (2, '')");

        assertThat(sqlCode(() -> run(connection, INSERT))).isEqualTo(-911);

        assertThat(run(impatient(), "INSERT INTO T VALUES (2, '')")).isOne();
        assertThat(sqlCode(() -> run(connection, "DELETE FROM T"))).isEqualTo(-918);
        assertThat(xaCode(() -> xa.getXAResource().end(xid(1), XAResource.TMSUCCESS)))
                .isEqualTo(XAException.XA_RBROLLBACK);
        xa.getXAResource().rollback(xid(1));
        assertThat(db.unfinishedBranches()).isZero();
    }

    @Test
    void abortEndsBlockedCallAndItsActiveBranchOnly() throws Exception {
        XAConnection xa = db.connectXa();
        branch(xa, xid(1), INSERT).prepare(xid(1));
        Connection connection = xa.getConnection();
        xa.getXAResource().start(xid(2), 0);
        Future<Integer> selfBlocked = blocked(() -> run(connection, INSERT));

        connection.abort(Runnable::run);

        assertThatThrownBy(selfBlocked::get).hasMessageContaining("SQLCODE=-4499");
        assertThat(connection.isValid(1)).isFalse();
        assertThat(db.inDoubt()).containsExactly(xid(1));
        assertThat(db.unfinishedBranches()).isOne();
        assertThat(db.openConnections()).isZero();
    }

    @Test
    void networkTimeoutLosesTheConnection() throws SQLException {
        run(transaction(), INSERT);
        Connection connection = db.connect();
        connection.setNetworkTimeout(Runnable::run, 50);

        assertThat(sqlCode(() -> run(connection, INSERT))).isEqualTo(-4499);
        assertThat(connection.isValid(1)).isFalse();
    }
}
