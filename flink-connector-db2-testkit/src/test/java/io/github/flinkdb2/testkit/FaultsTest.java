// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends EmbeddedDb2TestBase {

    private static final String INSERT = "INSERT INTO T VALUES (1)";

    @BeforeEach
    void createTable() {
        db.execute("CREATE TABLE T (ID INT)");
    }

    @Test
    void everyCallHasItsCounterpartInTheEngine() {
        assertThat(Call.values())
                .extracting(Call::name)
                .containsExactlyElementsOf(
                        Stream.of(CallType.values()).map(CallType::name).toList());
    }

    @Test
    void strikesTheChosenCallsOnly() throws SQLException {
        Fault fault = db.faults().before(Call.WRITE).matching("INSERT").skip(1).times(2).fail(-964);
        Connection connection = db.connect();

        run(connection, INSERT);
        run(connection, "UPDATE T SET ID = 2");
        db.execute(INSERT);
        assertThat(sqlCode(() -> run(connection, INSERT))).isEqualTo(-964);
        assertThat(sqlCode(() -> run(connection, INSERT))).isEqualTo(-964);
        run(connection, INSERT);

        assertThat(fault.fired()).isEqualTo(2);
        assertThat(db.query("SELECT * FROM T")).hasSize(3);
        assertThat(db.statements()).containsExactly(INSERT, "UPDATE T SET ID = 2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cutCommitTakesEffectOnlyIfCutAfterIt(boolean after) throws Exception {
        XAResource resource = branch(db.connectXa(), xid(1), INSERT);
        resource.prepare(xid(1));
        (after ? db.faults().after(Call.COMMIT) : db.faults().before(Call.COMMIT))
                .matching("INTO T")
                .cut();

        assertThat(xaCode(() -> resource.commit(xid(1), false))).isEqualTo(XAException.XAER_RMFAIL);

        assertThat(db.query("SELECT * FROM T")).hasSize(after ? 1 : 0);
        assertThat(db.inDoubt()).hasSize(after ? 0 : 1);
        assertThat(xaCode(() -> resource.recover(XAResource.TMSTARTRSCAN)))
                .isEqualTo(XAException.XAER_RMFAIL);
    }

    @ParameterizedTest
    @CsvSource({"7, 1, 0", "6, 0, 0", "100, 0, 0", "4, 0, 1"})
    void injectedOutcomeComesTrue(int code, int rows, int inDoubt) throws Exception {
        XAResource resource = branch(db.connectXa(), xid(1), INSERT);
        resource.prepare(xid(1));
        db.faults().before(Call.COMMIT).failXa(code);

        assertThat(xaCode(() -> resource.commit(xid(1), false))).isEqualTo(code);

        assertThat(db.query("SELECT * FROM T")).hasSize(rows);
        assertThat(db.inDoubt()).hasSize(inDoubt);
    }

    @Test
    void injectedLockTimeoutInBatchRollsBack() throws SQLException {
        Connection connection = transaction();
        PreparedStatement insert = connection.prepareStatement(INSERT);
        insert.addBatch();
        db.faults().after(Call.WRITE).fail(-911);

        assertThat(
                        chainedCodes(
                                catchThrowableOfType(
                                        BatchUpdateException.class, insert::executeBatch)))
                .containsExactly(-4229, -911);
        connection.commit();

        assertThat(db.query("SELECT * FROM T")).isEmpty();
    }

    @Test
    void refusedConnectionIsNotLeftOpen() throws SQLException {
        db.faults().after(Call.CONNECT).times(9).fail(-1040);
        assertThat(sqlCode(db::connect)).isEqualTo(-1040);
        assertThat(db.openConnections()).isZero();

        db.faults().clear();
        db.connect();
        assertThat(db.openConnections()).isOne();
    }

    @Test
    void cutEndsDelayAndRollsBack() throws SQLException {
        Connection connection = transaction();
        run(connection, INSERT);
        Fault delay = db.faults().before(Call.COMMIT).delay(Duration.ofDays(1));
        CompletableFuture<Integer> commit =
                CompletableFuture.supplyAsync(() -> sqlCode(connection::commit));
        await().atMost(Duration.ofMinutes(1)).until(() -> delay.fired() == 1);

        db.cutConnections();

        assertThat(commit.join()).isEqualTo(-4499);
        assertThat(db.query("SELECT * FROM T")).isEmpty();
    }

    @Test
    void actionMayUseTheDatabase() throws SQLException {
        db.faults().before(Call.DDL).run(() -> db.execute("ALTER TABLE T ADD X INT"));

        assertThat(sqlCode(() -> run(db.connect(), "ALTER TABLE T ADD X INT"))).isEqualTo(-612);
    }

    @Test
    void countsMostStatementsOpenAtOnce() throws SQLException {
        Connection connection = db.connect();
        connection.prepareStatement(INSERT).close();
        connection.prepareStatement(INSERT);
        connection.createStatement().close();

        assertThat(db.openStatements()).isEqualTo(2);
    }
}
