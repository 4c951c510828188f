// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.testkit.EmbeddedDataSourceProvider;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An empty database for each test: the embedded database, or real Db2 if {@link Db2Server} names
 * one.
 *
 * <pre>{@code
 * @RegisterExtension final TestDatabase db = new TestDatabase();
 * }</pre>
 */
public final class TestDatabase implements BeforeEachCallback, AfterEachCallback {

    private EmbeddedDb2 embedded;
    private Db2Server server;

    @Override
    public void beforeEach(ExtensionContext context) {
        server = Db2Server.configured().orElse(null);
        embedded = server == null ? EmbeddedDb2.inMemory() : null;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        if (embedded != null) {
            embedded.close();
        } else if (server != null) {
            server.clean();
        }
    }

    /** A data source of an embedded database, for a supplier that a job can serialize. */
    public static DataSource dataSource(String url) {
        try {
            return new EmbeddedDataSourceProvider().createDataSource(url, new Properties());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public boolean isEmbedded() {
        return server == null;
    }

    /** The embedded database, for its faults and counters. On a real server this skips the test. */
    public EmbeddedDb2 embedded() {
        assumeTrue(isEmbedded(), "needs the embedded database's faults or counters");
        return embedded;
    }

    public String url() {
        return isEmbedded() ? embedded.url() : server.url();
    }

    public String username() {
        return isEmbedded() ? "db2inst1" : server.username();
    }

    public String password() {
        return isEmbedded() ? "any-password" : server.password();
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), username(), password());
    }

    public XAConnection connectXa() throws SQLException {
        return isEmbedded() ? embedded.connectXa() : server.connectXa();
    }

    public void execute(String... sql) {
        if (isEmbedded()) {
            embedded.execute(sql);
        } else {
            server.execute(sql);
        }
    }

    /** Rows as {@link EmbeddedDb2#query} gives them. */
    public List<List<Object>> query(String sql) {
        return isEmbedded() ? embedded.query(sql) : server.query(sql);
    }

    /** The staging tables in the user's schema, as SQL names them. */
    public List<String> stagingTables() {
        return query("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABNAME LIKE 'FLINK_DB2_STAGED%'")
                .stream()
                .map(row -> "\"" + row.get(0) + "\"")
                .toList();
    }

    /**
     * One entry for each writer and checkpoint that has a prepared transaction or staged rows. It
     * is the checkpoint after which that work began.
     */
    public List<Long> waitingCommits() {
        List<Long> waiting = new ArrayList<>();
        inDoubt()
                .forEach(
                        xid ->
                                waiting.add(
                                        BranchId.decode(xid).orElseThrow().begunAfterCheckpoint()));
        for (String table : stagingTables()) {
            try {
                query("SELECT DISTINCT AFTER_CHECKPOINT, ATTEMPT FROM " + table)
                        .forEach(row -> waiting.add((Long) row.get(0)));
            } catch (RuntimeException e) {
                // A job that ends drops its table.
                if (!String.valueOf(e.getMessage()).contains("-204")) {
                    throw e;
                }
            }
        }
        return waiting;
    }

    public List<Xid> inDoubt() {
        return isEmbedded() ? embedded.inDoubt() : server.inDoubt();
    }
}
