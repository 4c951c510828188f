// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.engine.DatabaseEngine;
import io.github.flinkdb2.testkit.internal.engine.ServerThreads;
import io.github.flinkdb2.testkit.internal.jdbc.ConnectionHandle;
import io.github.flinkdb2.testkit.internal.jdbc.DataSourceHandle;
import io.github.flinkdb2.testkit.internal.jdbc.ResultRows;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.XAConnection;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.PublicEvolving;

/**
 * An embedded test database in this JVM: H2 behind a layer that speaks Db2's SQL, refuses what Db2
 * refuses, and follows Db2's XA rules. It is not Db2; docs/testing.md lists the differences.
 *
 * <pre>{@code
 * try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
 *     runJob(db.url());
 *     List<List<Object>> rows = db.query("SELECT * FROM SHOP.CUSTOMERS ORDER BY ID");
 * }
 * }</pre>
 *
 * <p>Any login works, and its user name in upper case is the current schema: DB2INST1 without one.
 * Methods that declare no {@link SQLException} throw {@link IllegalStateException} with it as the
 * cause. Thread-safe.
 */
@PublicEvolving
public final class EmbeddedDb2 implements AutoCloseable {

    /** With this timeout, a test that waits for a lock fails and does not hang. */
    private static final int OWN_LOCK_TIMEOUT_SECONDS = 60;

    private final DataLocation location;
    private final DatabaseEngine database;
    private final Faults faults;
    private final AtomicBoolean closed = new AtomicBoolean();

    private EmbeddedDb2(String place) {
        DataLocation parsed = unchecked(() -> DataLocation.of(DataLocation.PREFIX + place));
        location = parsed;
        database = unchecked(() -> DatabaseEngine.acquire(parsed));
        faults = new Faults(database.faults);
    }

    /** Creates an empty database in memory. Closing it deletes its data. */
    public static EmbeddedDb2 inMemory() {
        return new EmbeddedDb2("mem:" + UUID.randomUUID());
    }

    /**
     * Opens or creates the database in the file {@code path + ".mv.db"}. No other process can open
     * the file until this database is closed.
     */
    public static EmbeddedDb2 at(Path path) {
        return new EmbeddedDb2(path.toAbsolutePath().toString());
    }

    /** The URL to give the sink or {@link java.sql.DriverManager}. */
    public String url() {
        return location.url();
    }

    /** Opens a connection like the sink's: it is counted, and faults apply to it. */
    public Connection connect() throws SQLException {
        checkOpen();
        return new DataSourceHandle(location, new Properties()).getConnection();
    }

    /** Opens an XA connection like the sink's. */
    public XAConnection connectXa() throws SQLException {
        checkOpen();
        return new DataSourceHandle(location, new Properties()).getXAConnection();
    }

    /** Runs and commits each statement, on a connection that is not counted and has no faults. */
    public void execute(String... sql) {
        runUnchecked(
                () -> {
                    try (Connection connection = ownConnection();
                            Statement statement = connection.createStatement()) {
                        for (String text : sql) {
                            statement.execute(text);
                        }
                    }
                });
    }

    /**
     * Returns committed rows, with LOBs as {@code String} or {@code byte[]}, and dates and times as
     * {@code java.time} values.
     */
    public List<List<Object>> query(String sql) {
        return unchecked(
                () -> {
                    try (Connection connection = ownConnection()) {
                        return ResultRows.query(connection, sql);
                    }
                });
    }

    public Faults faults() {
        return faults;
    }

    /** Counts the connections that their users have not closed or aborted, dropped ones too. */
    public int openConnections() {
        return database.monitor.links.size();
    }

    /** The most statements that one connection has had open at once. */
    public int openStatements() {
        return database.monitor.peakOpenStatements.intValue();
    }

    /** The prepared XA transactions, oldest first. */
    public List<Xid> inDoubt() {
        return unchecked(database.branches::inDoubt);
    }

    /** Counts the XA transactions that are active, ended or prepared. */
    public int unfinishedBranches() {
        runUnchecked(database.branches::expire);
        return database.branches.unfinished().size();
    }

    /** How many calls have failed with -911, injected ones included. */
    public int lockTimeouts() {
        return database.monitor.lockTimeouts.get();
    }

    /** The last 10,000 distinct SQL texts that clients have run, in order of first use. */
    public List<String> statements() {
        return database.monitor.statements();
    }

    /** Drops every open connection, as a network failure would. New ones can still be opened. */
    public void cutConnections() {
        List.copyOf(database.monitor.links).forEach(ClientLink::cut);
    }

    /**
     * Gives the database one table space of each page size. By default there is one, of 4096 bytes.
     */
    public void setPageSizes(int... bytes) {
        runUnchecked(() -> database.catalog.setPageSizes(bytes));
    }

    /** Db2's {@code extended_row_sz}, which lets a row be wider than its page. On by default. */
    public void setExtendedRows(boolean enabled) {
        database.catalog.limits.setExtendedRows(enabled);
    }

    /** With false, a batch reports {@link Statement#SUCCESS_NO_INFO} for each row that it ran. */
    public void setBatchCounts(boolean known) {
        database.countsRowsOfBatches = known;
    }

    /**
     * Fails a write with -964, log full, if it takes its transaction past this many changed rows.
     */
    public void setLogLimit(long rowsPerTransaction) {
        database.logLimitRows = rowsPerTransaction;
    }

    /**
     * Sets a parameter of SYSIBMADM.DBCFG, with a value as {@code UPDATE DB CFG} takes it: {@code
     * 4096}, {@code AUTOMATIC} or {@code 4096 AUTOMATIC}. docs/testing.md lists the parameters.
     */
    public void configure(String parameter, String value) {
        runUnchecked(() -> database.catalog.configure(parameter, value));
    }

    /**
     * If false, a query of SYSIBMADM.DBCFG fails with -551, as for a user without the privilege.
     */
    public void setConfigReadable(boolean readable) {
        database.catalog.config.readable = readable;
    }

    /** Drops all connections. A file keeps its committed rows and its prepared transactions. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            runUnchecked(database::close);
        }
    }

    private Connection ownConnection() throws SQLException {
        checkOpen();
        ClientLink link = ClientLink.open(location, new Properties(), false);
        link.lockTimeoutSeconds = OWN_LOCK_TIMEOUT_SECONDS;
        return new ConnectionHandle(link, true).proxy;
    }

    private void checkOpen() throws SQLException {
        if (closed.get()) {
            throw SqlCode.CLOSED.error(url() + " is closed");
        }
    }

    private static void runUnchecked(SqlRunnable work) {
        unchecked(work.asSupplier());
    }

    private static <T> T unchecked(SqlSupplier<T> work) {
        try {
            return ServerThreads.call(work);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
