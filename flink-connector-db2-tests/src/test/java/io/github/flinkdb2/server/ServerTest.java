// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.db2.jcc.DB2Xid;
import io.github.flinkdb2.support.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Asks the database what IBM's manuals leave open. A test asserts what the connector takes for
 * granted, and reports the answers on which nothing depends. On the embedded test database it shows
 * only that this database makes the same assumption.
 */
abstract class ServerTest {

    static final String MERGE =
            "MERGE INTO T USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(4 OCTETS)))) AS S"
                + " (K, V) ON T.K = S.K WHEN MATCHED THEN UPDATE SET V = S.V WHEN NOT MATCHED THEN"
                + " INSERT (K, V) VALUES (S.K, S.V)";

    @RegisterExtension final TestDatabase db = new TestDatabase();

    private final List<XAConnection> opened = new ArrayList<>();
    private final List<Connection> handles = new ArrayList<>();

    @BeforeEach
    void createTable() {
        db.execute(
                "CREATE TABLE T (K INTEGER NOT NULL PRIMARY KEY, V VARCHAR(4 OCTETS))",
                "ALTER TABLE T VOLATILE");
    }

    @AfterEach
    void dropConnections() {
        handles.forEach(handle -> IOUtils.closeQuietly(() -> handle.abort(Runnable::run)));
        opened.forEach(connection -> IOUtils.closeQuietly(connection::close));
    }

    /** A connection that waits five seconds for a lock. */
    Client client() throws SQLException {
        XAConnection xa = db.connectXa();
        opened.add(xa);
        Connection connection = xa.getConnection();
        handles.add(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET CURRENT LOCK TIMEOUT 5");
        }
        return new Client(connection, xa.getXAResource());
    }

    /** Surefire keeps what a test prints in its report. */
    void report(String question, String answer) {
        String database = db.isEmbedded() ? "The embedded test database" : "Db2";
        System.out.println(database + " answers: " + question + ": " + answer);
    }

    static Xid newXid() {
        return new DB2Xid(
                1, UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8), new byte[] {1});
    }

    static List<Integer> codes(SQLException first) {
        return Stream.iterate(first, Objects::nonNull, SQLException::getNextException)
                .map(SQLException::getErrorCode)
                .toList();
    }

    record Client(Connection connection, XAResource xa) {

        /** Upserts one batch, with the keys counted from {@code firstKey}. */
        void merge(int firstKey, String... values) throws SQLException {
            try (PreparedStatement merge = connection.prepareStatement(MERGE)) {
                for (int i = 0; i < values.length; i++) {
                    merge.setInt(1, firstKey + i);
                    merge.setString(2, values[i]);
                    merge.addBatch();
                }
                merge.executeBatch();
            }
        }

        Xid started() throws XAException {
            Xid xid = newXid();
            xa.start(xid, XAResource.TMNOFLAGS);
            return xid;
        }

        Xid ended(int key) throws Exception {
            Xid xid = started();
            merge(key, "xa");
            xa.end(xid, XAResource.TMSUCCESS);
            return xid;
        }

        Xid prepared(int key) throws Exception {
            Xid xid = ended(key);
            assertThat(xa.prepare(xid)).isEqualTo(XAResource.XA_OK);
            return xid;
        }

        /** Drops the socket, which is all that the server sees of a killed client. */
        void die() throws SQLException {
            connection.abort(Runnable::run);
        }
    }
}
