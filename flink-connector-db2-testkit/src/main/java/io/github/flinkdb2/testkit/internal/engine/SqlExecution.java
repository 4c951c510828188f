// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.BatchFailure;
import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql.Kind;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.storage.H2Session;
import io.github.flinkdb2.testkit.internal.storage.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Runs one statement on a connection, inside one {@link ClientLink#call}. */
@Internal
public final class SqlExecution {

    private static final int MAX_LOCK_TIMEOUT_SECONDS = 32_767;

    private final ClientLink link;
    private final DatabaseEngine database;
    private final ParsedSql command;

    public SqlExecution(ClientLink link, ParsedSql command) {
        this.link = link;
        this.database = link.database;
        this.command = command;
    }

    public ResultSet query(@Nullable Object[] values) throws SQLException {
        boolean ofCatalog = command.kind == Kind.CATALOG_QUERY;
        return inTransaction(() -> ofCatalog ? readCatalog(values) : readTables(values));
    }

    public int update(@Nullable Object[] values) throws SQLException {
        if (command.verb.equals("SET")) {
            setRegister(command.tokens(), values);
            return 0;
        }
        return inTransaction(() -> change(values));
    }

    private int change(@Nullable Object[] values) throws SQLException {
        if (command.kind == Kind.WRITE) {
            return new WriteExecution(link, link.declaredTables.resolve(command))
                    .runOne(new StoredText(database.catalog.config).of(values));
        } else if (command.verb.equals("DECLARE")) {
            link.declaredTables.declare(command.tokens());
        } else if (command.kind == Kind.DDL) {
            new DdlExecution(link, command.currentSchema).run(command.tokens());
        } else if (command.kind == Kind.REORG) {
            new DdlExecution(link, command.currentSchema).reorg(SqlTokens.of(adminCommand(values)));
        } else {
            control(command.tokens());
        }
        return 0;
    }

    public int[] batch(List<@Nullable Object[]> rows) throws SQLException {
        if (command.kind != Kind.WRITE) {
            throw SqlCode.BAD_ARGUMENT.error(
                    "only INSERT, UPDATE, DELETE and MERGE can be batched with values");
        }
        StoredText text = new StoredText(database.catalog.config);
        List<@Nullable Object[]> stored = rows.stream().map(text::of).collect(Collectors.toList());
        return inTransaction(
                () ->
                        new WriteExecution(link, link.declaredTables.resolve(command))
                                .runBatch(stored));
    }

    /** The JDBC type of each marker. */
    public int[] describe() throws SQLException {
        if (command.kind != Kind.WRITE && command.kind != Kind.QUERY) {
            return command.markers.stream().mapToInt(marker -> Types.VARCHAR).toArray();
        }
        return inTransaction(
                () -> {
                    H2Session session = link.transaction().session(command.currentSchema);
                    ParsedSql resolved = link.declaredTables.resolve(command);
                    return database.storage.shared(() -> session.markerTypes(resolved));
                });
    }

    private <T> T inTransaction(SqlSupplier<T> work) throws SQLException {
        link.transaction().statements.add(command.sql);
        boolean keep = false;
        try {
            T result = work.get();
            keep = true;
            return result;
        } catch (BatchFailure e) {
            keep = !e.wasStopped();
            throw e;
        } finally {
            if (link.autoCommit) {
                link.finishLocal(keep && link.isAlive());
            }
        }
    }

    private ResultSet readCatalog(@Nullable Object[] values) throws SQLException {
        QualifiedName subject =
                values.length == 2
                        ? new QualifiedName(String.valueOf(values[0]), String.valueOf(values[1]))
                        : null;
        UnitOfWork reader = link.transaction();
        boolean ofConfig = command.tokens().contains("DBCFG");
        if (ofConfig && !database.catalog.config.readable) {
            throw SqlCode.NOT_AUTHORIZED.error(link.user + ";SELECT;SYSIBMADM.DBCFG");
        }
        if (ofConfig || command.tokens().contains("TABLESPACES")) {
            return database.catalog.query(command, values);
        }
        // Reading from a server is slow, so only a description's first query refreshes the table.
        if (subject == null
                || Stream.of("TABLES", "TABCONST").anyMatch(command.tokens()::contains)
                || database.catalog.find(subject).isEmpty()) {
            database.catalog.refresh(subject);
        }
        // No DDL can run between the check and the query, as both hold the shared lock.
        SqlSupplier<Optional<ResultSet>> queryIfCommitted =
                () ->
                        database.locks.isDefinitionCommitted(reader, subject)
                                ? Optional.of(database.catalog.query(command, values))
                                : Optional.empty();
        LockWait wait = new LockWait(link);
        while (true) {
            Optional<ResultSet> rows = database.storage.shared(queryIfCommitted);
            if (rows.isPresent()) {
                return rows.get();
            }
            wait.pause();
        }
    }

    private ResultSet readTables(@Nullable Object[] values) throws SQLException {
        UnitOfWork transaction = link.transaction();
        H2Session session = transaction.session(command.currentSchema);
        LockWait wait = new LockWait(link);
        ParsedSql query = link.declaredTables.resolve(command);
        if (command.target != null) {
            database.locks.lockForWriting(transaction, command.target, wait);
        }
        while (true) {
            try {
                return database.storage.shared(() -> session.open(query, query.h2Sql, values));
            } catch (SQLException e) {
                if (!H2Errors.isLockWait(e)) {
                    throw e;
                }
                wait.pause();
            }
        }
    }

    private String adminCommand(@Nullable Object[] values) throws SQLException {
        SqlTokens sql = command.tokens();
        sql.until("(");
        return values.length == 1 ? String.valueOf(values[0]) : sql.group().text();
    }

    private void setRegister(SqlTokens sql, @Nullable Object[] values) throws SQLException {
        sql.expect("SET");
        sql.accept("CURRENT");
        if (sql.accept("SCHEMA")) {
            sql.accept("=");
            link.currentSchema =
                    sql.accept("?")
                            ? String.valueOf(values[0])
                            : sql.peek().startsWith("'") ? sql.text() : sql.name();
        } else {
            sql.expect("LOCK", "TIMEOUT");
            sql.accept("=");
            link.lockTimeoutSeconds = readLockTimeout(sql);
        }
        sql.expectEnd();
    }

    private static int readLockTimeout(SqlTokens sql) throws SQLException {
        if (sql.accept("NOT", "WAIT")) {
            return 0;
        }
        boolean forever = sql.accept("NULL") || (sql.accept("WAIT") && !sql.hasNext());
        long seconds = forever ? -1 : sql.number();
        if (seconds < -1 || seconds > MAX_LOCK_TIMEOUT_SECONDS) {
            throw SqlCode.NUMBER_OUT_OF_RANGE.error(seconds + ";-1;" + MAX_LOCK_TIMEOUT_SECONDS);
        }
        return (int) seconds;
    }

    private void control(SqlTokens sql) throws SQLException {
        if (sql.accept("LOCK", "TABLE")) {
            QualifiedName table = database.catalog.get(sql.tableName(command.currentSchema)).name;
            database.locks.lockExclusively(link.transaction(), table, true, new LockWait(link));
        } else if (sql.contains("SAVEPOINT")) {
            link.refuseInBranch(SqlCode.SAVEPOINT_IN_BRANCH, "a savepoint");
            H2Session session = link.transaction().session(command.currentSchema);
            String withoutOptions = sql.until("ON", "UNIQUE").toString();
            database.storage.runShared(() -> session.execute(withoutOptions));
        } else {
            link.refuseInBranch(SqlCode.COMMIT_IN_BRANCH, command.verb);
            link.finishLocal(command.verb.equals("COMMIT"));
        }
    }
}
