// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.XAConnection;
import javax.transaction.xa.Xid;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A savepoint that an earlier release took must open, whole. Flink ignores a state whose name an
 * operator does not ask for, so each test shows through the job's behavior that one state was read.
 *
 * <p>A fixture is a savepoint and the contents of Db2 at that time. To add one, run this class with
 * {@code -Pflink-1.20}, whose savepoints every supported line reads, and copy {@code
 * target/savepoint} to the test resources.
 */
class StoredSavepointITCase extends PipelineTestBase {
    private static final String METADATA = "_metadata";
    private static final String DUMP = "db2.sql";
    private static final int SAVED_PARALLELISM = 2;

    enum Restore {
        RELEASE(SAVED_PARALLELISM),
        RELEASE_RESCALED(3),
        RELEASE_SAVED_AGAIN(1),
        STORED_WITH_VERSIONS(3),
        NEW_SAVEPOINT(3);

        final int parallelism;

        Restore(int parallelism) {
            this.parallelism = parallelism;
        }
    }

    // The fixtures hold a position in the log, so these tables and the log methods cannot change.
    private final SourceTable orders = table("shop.orders", SourceTable.keyed());
    private final SourceTable stock = table("shop.stock", SourceTable.keyed());
    private final SourceTable returns = table("shop.returns", SourceTable.keyed());
    private final SourceTable eastCustomers = table("east.customers", SourceTable.keyed());
    private final SourceTable westCustomers = table("west.customers", SourceTable.keyed());

    @BeforeEach
    void configureSink() {
        pipeline.parallelism = SAVED_PARALLELISM;
        pipeline.sink.putAll(
                Map.of(
                        "table-name", "SHOP.${table_name}",
                        "sink.data-save-mode", "empty-first",
                        "sink.buffer-flush.interval", "0"));
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatTheGateHeldAreWritten(Restore restore) throws Exception {
        restore(restore, savepointFor(restore));
        commitAll();

        assertEqualToSource(stock);
    }

    @ParameterizedTest
    @EnumSource
    void theCommitterMissesATransactionThatWasRolledBack(Restore restore) throws Exception {
        String savepoint = savepointFor(restore);
        db.execute("DELETE FROM FLINK_DB2_COMMITS");
        restore(restore, savepoint);

        assertThat(awaitFailure())
                .contains("belongs to a completed checkpoint but was rolled back");
    }

    /** The run id in the route state finds the save modes that the job has applied. */
    @ParameterizedTest
    @EnumSource
    void theSaveModeEmptiesOnlyTablesThatAreNewToTheJob(Restore restore) throws Exception {
        String savepoint = savepointFor(restore);
        db.execute(
                "CREATE TABLE SHOP.LATE (ID INT NOT NULL PRIMARY KEY, AMOUNT INT, NOTE CLOB)",
                "INSERT INTO SHOP.LATE (ID) VALUES (1)");
        restore(restore, savepoint);
        table("shop.late", SourceTable.keyed()).write(2);
        orders.write(3);
        commitAll();

        assertThat(db.query("SELECT ID FROM SHOP.LATE")).containsExactly(List.of(2));
        assertEqualToSource(orders);
    }

    /** This needs the states "job" and "destructive-changes". */
    @ParameterizedTest
    @EnumSource
    void theJournalGoesOnAndAReplayRepeatsNoTruncate(Restore restore) throws Exception {
        allowRestarts(1);
        String savepoint = savepointFor(restore);
        String journal =
                "SELECT \"RUN\", \"CHANGE\" FROM FLINK_DB2_SCHEMA_CHANGES WHERE WRITER < 0";
        Object run = db.query(journal).get(0).get(0);
        Fault truncates = db.faults().after(Call.DDL).matching("TRUNCATE").times(2).run(() -> {});
        restore(restore, savepoint);
        orders.truncate();
        orders.write(3);
        // The job goes back to the savepoint, and Db2 is then ahead of it.
        crashTask();
        commitAll();

        assertThat(db.query(journal)).containsExactly(List.of(run, 2L));
        assertThat(truncates.fired()).isOne();
        assertEqualToSource(orders);
    }

    /** This needs the state "targets". */
    @ParameterizedTest
    @EnumSource
    void theSecondSourceOfATableIsStillKnown(Restore restore) throws Exception {
        restore(restore, savepointFor(restore));
        eastCustomers.truncate();
        binlog.end();

        assertThat(awaitFailure()).contains("would destroy the data of west.customers");
    }

    /** This needs the state "columns-reached", since Flink CDC pads the replayed row with null. */
    @ParameterizedTest
    @EnumSource
    void aReplayedRowKeepsTheDefaultOfALaterColumn(Restore restore) throws Exception {
        allowRestarts(1);
        restore(restore, savepointFor(restore));
        orders.write(3);
        orders.addColumn("status", DataTypes.VARCHAR(12), "new");
        crashTask();
        commitAll();

        assertEqualToSource(orders);
    }

    /** This needs the state "outdated-schemas". */
    @ParameterizedTest
    @EnumSource
    void aTableThatChangedDuringTheSavepointIsRefused(Restore restore) throws Exception {
        restore(restore, savepointFor(restore));
        returns.write(2);
        binlog.end();

        assertThat(awaitFailure()).contains("was taken while shop.returns changed");
    }

    @ParameterizedTest
    @MethodSource("versionedStates")
    void aLaterVersionIsRefused(String state) throws Exception {
        String bytes = bytesOf(savepointFor(Restore.STORED_WITH_VERSIONS));
        Files.writeString(
                directory.resolve(METADATA),
                bytes.replace(versionEntry(state, 1), versionEntry(state, 2)),
                ISO_8859_1);
        binlog.end();
        resubmitFrom(directory.toUri().toString());

        assertThat(awaitFailure(IOException.class))
                .contains("'" + state + "' has format version 2, which this release cannot read");
    }

    @ParameterizedTest
    @EnumSource(names = {"RELEASE_SAVED_AGAIN", "NEW_SAVEPOINT"})
    void aSavepointHoldsTheVersionOfEachState(Restore restore) throws Exception {
        assertThat(bytesOf(savepointFor(restore)))
                .contains(versionedStates().stream().map(state -> versionEntry(state, 1)).toList());
    }

    static List<String> versionedStates() {
        return List.of(
                "targets", "destructive-changes", "job", "columns-reached", "outdated-schemas");
    }

    /** Flink writes a short string after its length plus one, and an int as four bytes. */
    private static String versionEntry(String state, int version) {
        return (char) (state.length() + 1) + state + "\0\0\0" + (char) version;
    }

    @Test
    void aNewSavepointCanServeAsAFixture() throws Exception {
        String bytes = bytesOf(takeNewSavepoint());
        Path fixture = Files.createDirectories(Path.of("target", "savepoint"));
        // Flink labels each inlined state with a path that it never opens.
        String path = directory.toString();
        Files.writeString(
                fixture.resolve(METADATA),
                bytes.replace(path, "x".repeat(path.length())),
                ISO_8859_1);
        Files.write(fixture.resolve(DUMP), Db2Dump.of(db));
        resubmitFrom(fixture.toUri().toString());
        commitAll();

        assertEqualToSource(stock);
    }

    /** Returns one character for each byte. */
    private static String bytesOf(String savepoint) throws IOException {
        return Files.readString(Path.of(URI.create(savepoint)).resolve(METADATA), ISO_8859_1);
    }

    private void restore(Restore restore, String savepoint) {
        pipeline.parallelism = restore.parallelism;
        resubmitFrom(savepoint);
    }

    /** Also brings the log and Db2 to where they were at the savepoint. */
    private String savepointFor(Restore restore) throws Exception {
        return switch (restore) {
            case RELEASE, RELEASE_RESCALED -> load("savepoint-v1");
            case RELEASE_SAVED_AGAIN -> saveAgain(load("savepoint-v1"));
            case STORED_WITH_VERSIONS -> load("savepoint-v1-with-versions");
            case NEW_SAVEPOINT -> takeNewSavepoint();
        };
    }

    private String load(String name) throws Exception {
        logCommittedChanges();
        logStock();
        logStock();
        logChangeOfReturns();
        Path fixture = Path.of(getClass().getResource("/" + name).toURI());
        db.execute(Files.readAllLines(fixture.resolve(DUMP)).toArray(String[]::new));
        return fixture.toUri().toString();
    }

    private String saveAgain(String savepoint) throws Exception {
        resubmitFrom(savepoint);
        awaitRead();
        return stopAfter(triggerSavepoint());
    }

    private String takeNewSavepoint() throws Exception {
        // The table has its later column already, since an ALTER would empty the gate.
        try (Connection connection = db.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE SHOP.RETURNS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER,"
                            + " NOTE VARCHAR(48), REASON VARCHAR(48))");
        }
        logCommittedChanges();
        start();
        commitAll();
        logStock();
        prepareBranches();
        // The gate holds these rows, since their keys are in prepared transactions.
        logStock();

        // Flink CDC changes its schema only after this write, so the savepoint gets the old one.
        CompletableFuture<CompletableFuture<String>> savepoint = new CompletableFuture<>();
        db.faults()
                .before(Call.WRITE)
                .matching("RETURNS")
                .run(
                        () -> {
                            savepoint.complete(triggerSavepoint());
                            // The idle source subtask answers only after the coordinators have.
                            awaitThat(() -> acknowledgedSubtasks() >= 1);
                        });
        logChangeOfReturns();
        awaitThat(savepoint::isDone);
        return stopAfter(savepoint.join());
    }

    /** Commits the savepoint's transactions, since a dump cannot hold prepared ones. */
    private String stopAfter(CompletableFuture<String> savepoint) throws Exception {
        String path = savepoint.join();
        cancel();
        XAConnection connection = db.connectXa();
        try {
            for (Xid prepared : db.inDoubt()) {
                connection.getXAResource().commit(prepared, false);
            }
        } finally {
            connection.close();
        }
        return path;
    }

    private void logCommittedChanges() {
        orders.write(1);
        orders.truncate();
        orders.write(2);
        eastCustomers.write(1);
        westCustomers.write(2);
    }

    private void logStock() {
        IntStream.rangeClosed(1, 6).forEach(stock::write);
    }

    private void logChangeOfReturns() {
        returns.write(1);
        returns.addColumn("reason", DataTypes.VARCHAR(12), null);
    }
}
