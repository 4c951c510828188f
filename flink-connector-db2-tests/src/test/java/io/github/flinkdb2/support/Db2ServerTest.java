// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.util.List;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

/** Checks the cleaning of a real server, with the embedded database in its place. */
class Db2ServerTest {

    @Test
    void refusesDatabaseThatHoldsTablesAndLeavesThemAlone() {
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            db.execute("CREATE TABLE PAYROLL.SALARIES (A INT)");

            assertThatThrownBy(new Db2Server(db.url(), "tester", "any")::requireEmpty)
                    .hasMessageContaining("PAYROLL, SALARIES");
            assertThat(db.query("SELECT TABNAME FROM SYSCAT.TABLES"))
                    .containsExactly(List.of("SALARIES"));
        }
    }

    @Test
    void cleansAwayTablesViewsAndBranchesInDoubt() throws Exception {
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            db.execute(
                    "CREATE TABLE S.\"a\"\"b\" (A INT)",
                    "CREATE VIEW S.V AS SELECT * FROM S.\"a\"\"b\"");
            XAConnection xa = db.connectXa();
            Xid xid = new com.ibm.db2.jcc.DB2Xid(1, new byte[] {1}, new byte[] {2});
            xa.getXAResource().start(xid, XAResource.TMNOFLAGS);
            xa.getConnection().createStatement().execute("INSERT INTO S.\"a\"\"b\" VALUES (1)");
            xa.getXAResource().end(xid, XAResource.TMSUCCESS);
            xa.getXAResource().prepare(xid);

            new Db2Server(db.url(), "tester", "any").clean();

            assertThat(db.inDoubt()).isEmpty();
            assertThat(db.query("SELECT TABNAME FROM SYSCAT.TABLES")).isEmpty();
        }
    }
}
