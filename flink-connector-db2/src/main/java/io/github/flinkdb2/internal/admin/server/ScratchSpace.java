// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.commit.xa.BranchResolver;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.schema.TableMirror;
import io.github.flinkdb2.internal.sql.CatalogSql;
import io.github.flinkdb2.internal.sql.ColumnSql;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.ServerCheckSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.IdentifierCase;
import io.github.flinkdb2.options.TableOrganization;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * All that one server check has in Db2. Each table and Xid is noted before Db2 hears of it, and
 * only what is noted is removed. Only {@link #abort} is thread-safe.
 */
final class ScratchSpace {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int ROLLBACK_ATTEMPTS = 10;

    /** It starts the name of each table, and is the prefix of each Xid. */
    final String id;

    final String schema;
    final Db2Access db2;

    private final Db2Access eagerDb2;
    private final boolean ownsSchema;
    private final BooleanSupplier stopped;
    private final UUID attempt = UUID.randomUUID();
    private final Deque<TableName> tables = new ArrayDeque<>();
    private final List<BranchId> branches = new ArrayList<>();
    private final List<ScratchClient> clients = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean schemaMayExist;
    private int names;

    /** Without a schema of the user's, it has one of its own. */
    ScratchSpace(SinkConfig user, @Nullable String usersSchema, BooleanSupplier stopped) {
        this.id = "FLINK_DB2_CHECK_" + attempt.toString().substring(0, 8).toUpperCase(Locale.ROOT);
        this.ownsSchema = usersSchema == null;
        this.schema = usersSchema == null ? id : usersSchema;
        this.stopped = stopped;
        this.db2 = new Db2Access(configOf(user, id, Map.of()));
        this.eagerDb2 = new Db2Access(configOf(user, id, Map.of("xaNetworkOptimization", "false")));
    }

    /** Keeps how the user connects and where tables go, and nothing that names a table. */
    private static SinkConfig configOf(
            SinkConfig user, String id, Map<String, String> driverProperties) {
        ConnectionConfig given = user.connection();
        Map<String, String> properties = new HashMap<>(driverProperties);
        given.properties
                .stringPropertyNames()
                .forEach(name -> properties.putIfAbsent(name, given.properties.getProperty(name)));
        Configuration options =
                new Configuration()
                        .set(Db2SinkOptions.URL, given.url)
                        .set(Db2SinkOptions.PROPERTIES, properties)
                        .set(Db2SinkOptions.CHECK_TIMEOUT, given.checkTimeout)
                        .set(Db2SinkOptions.SOCKET_TIMEOUT, TIMEOUT.multipliedBy(3))
                        .set(Db2SinkOptions.LOCK_TIMEOUT, TIMEOUT)
                        .set(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT, TIMEOUT.multipliedBy(3))
                        .set(Db2SinkOptions.MAX_RETRIES, 0)
                        .set(Db2SinkOptions.IDENTIFIER_CASE, IdentifierCase.PRESERVE)
                        .set(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX, id);
        user.find(Db2SinkOptions.TABLE_SPACE)
                .ifPresent(space -> options.set(Db2SinkOptions.TABLE_SPACE, space));
        return new SinkConfig(
                options,
                List.of(),
                List.of(),
                new ConnectionConfig(options, given.dataSource, given.xaDataSource));
    }

    void createSchema() throws SQLException {
        if (ownsSchema) {
            Db2Session session = session();
            try {
                session.execute(ServerCheckSql.createSchema(schema));
                schemaMayExist = true;
            } catch (SQLException e) {
                schemaMayExist = SqlFailure.of(e).kind() == SqlFailure.Kind.CONNECTION;
                throw e;
            }
        }
    }

    /** The auto-commit session. DDL replaces it, so callers must not keep it across DDL. */
    Db2Session session() throws SQLException {
        checkNotStopped();
        return db2.connection().session();
    }

    void checkNotStopped() {
        ServerProbe.require(!stopped.getAsBoolean(), "The check was stopped.");
    }

    TableName newName(String suffix) {
        checkNotStopped();
        return own(new TableName(schema, id + "_" + ++names + suffix));
    }

    /** Notes a name that is derived from one of {@link #newName}. */
    TableName own(TableName name) {
        tables.push(name);
        return name;
    }

    /** A table with the key ID and the column V of 16 bytes. */
    ScratchTable pairs() {
        return keyed(Column.of("V", ColumnType.string(4)));
    }

    /** A table with the key ID and further columns. */
    ScratchTable keyed(Column... columns) {
        return fit(newName(""), columns);
    }

    ScratchTable fit(TableName name, Column... columns) {
        List<Column> all = new ArrayList<>(List.of(Column.of("ID", ColumnType.INTEGER)));
        all.addAll(List.of(columns));
        return fit(name, all, 1);
    }

    /** Has the sink create or alter a table, as for a source whose key is its first columns. */
    ScratchTable fit(TableName name, List<Column> columns, int keyColumns) {
        List<String> key =
                columns.stream()
                        .limit(keyColumns)
                        .map(Column::getName)
                        .collect(Collectors.toList());
        TableShape shape =
                new TableMirror(db2)
                        .shapeOf(TableSchema.of(TableId.of(schema, name.name()), columns, key));
        ServerProbe.expect("the table", name, shape.table());
        return new ScratchTable(
                this, new TableKeeper(db2, 0).ensure(shape, () -> {}).orElseThrow());
    }

    /** A table with the key ID and a column that the sink would not choose by itself. */
    ScratchTable declared(ColumnSql column) throws SQLException {
        return declared(column, TableOrganization.ROW);
    }

    /** A table like that of {@link #pairs}, organized by column. */
    ScratchTable pairsByColumn() throws SQLException {
        Db2Type text = new Db2Type(Db2Type.Kind.VARCHAR, 16, 0, Db2Type.Units.OCTETS);
        return declared(ColumnSql.of("V", text.toString()), TableOrganization.COLUMN);
    }

    private ScratchTable declared(ColumnSql column, TableOrganization organization)
            throws SQLException {
        TableName name = newName("");
        ColumnSql key = ColumnSql.of("ID", Db2Type.of(Db2Type.Kind.INTEGER).toString()).notNull();
        List<ColumnSql> columns = List.of(key, column);
        List<SqlText> create =
                DdlSql.createTable(name, columns, List.of("ID"), organization, tableSpace());
        session().executeTogether(create);
        return read(name);
    }

    @Nullable String tableSpace() {
        return db2.config().tableSpaceAmong(db2.catalog().pageSizes().keySet()).orElse(null);
    }

    ScratchTable read(TableName name) {
        return new ScratchTable(
                this,
                db2.catalog()
                        .read(name)
                        .orElseThrow(
                                () ->
                                        new Db2SinkException(
                                                "The catalog does not list " + name + ".")));
    }

    ScratchClient client() throws SQLException {
        return add(db2.newConnection());
    }

    ScratchClient xaClient() throws SQLException {
        return add(db2.newXaConnection());
    }

    /** IBM's driver holds back the end of a branch until its prepare. This client's does not. */
    ScratchClient eagerXaClient() throws SQLException {
        return add(eagerDb2.newXaConnection());
    }

    private ScratchClient add(Db2Connection connection) throws SQLException {
        checkNotStopped();
        ScratchClient client = new ScratchClient(this, connection);
        clients.add(client);
        return client;
    }

    BranchId newBranch() {
        checkNotStopped();
        BranchId branch = new BranchId(id, 0, attempt, ++names, 0);
        branches.add(branch);
        return branch;
    }

    /** Lists and ends branches as the sink does, on a connection that has started none. */
    BranchResolver resolver() {
        return new BranchResolver(db2);
    }

    /** Reports an answer on which nothing depends. */
    void note(String answer) {
        notes.add(answer);
    }

    List<String> takeNotes() {
        List<String> taken = List.copyOf(notes);
        notes.clear();
        return taken;
    }

    /** Frees the locks that a probe has left. What stays is tried again by {@link #remove}. */
    void endProbe() {
        clients.forEach(ScratchClient::close);
        clients.clear();
        try {
            rollBackBranches(db2);
        } catch (Db2SinkException e) {
            db2.xaConnection().disconnect();
        }
    }

    private void rollBackBranches(Db2Access access) {
        while (!branches.isEmpty()) {
            new BranchResolver(access).rollBack(branches.get(0));
            branches.remove(0);
        }
    }

    void abort() {
        db2.abort();
        eagerDb2.abort();
    }

    /** Removes everything, on new connections. Returns what is left, and how to remove it. */
    List<String> remove() {
        db2.close();
        eagerDb2.close();
        List<String> left = new ArrayList<>();
        try (Db2Access fresh = new Db2Access(db2.config())) {
            removeBranches(fresh, left);
            // Children come first, as they were created last.
            List<SqlText> drops = new ArrayList<>();
            String problem = "";
            boolean reachable = true;
            for (TableName table : tables) {
                try {
                    if (!reachable) {
                        drops.add(DdlSql.dropTable(table));
                    } else if (fresh.connection()
                            .call(
                                    "Looking for " + table,
                                    session -> session.findsRow(CatalogSql.tableType(table)))) {
                        fresh.connection()
                                .run(
                                        "Dropping " + table,
                                        session -> session.execute(DdlSql.dropTable(table)));
                    }
                } catch (Db2SinkException e) {
                    problem = e.getMessage() + " ";
                    reachable =
                            !SqlFailure.isBehind(
                                    e,
                                    failure ->
                                            failure.kind() == SqlFailure.Kind.CONNECTION
                                                    || failure.kind() == SqlFailure.Kind.PERMANENT);
                    drops.add(DdlSql.dropTable(table));
                }
            }
            if (drops.isEmpty()) {
                dropSchema(fresh, left);
            } else {
                if (schemaMayExist) {
                    drops.add(ServerCheckSql.dropSchema(schema));
                }
                left.add(
                        problem
                                + "Run: "
                                + drops.stream()
                                        .map(sql -> sql + ";")
                                        .collect(Collectors.joining(" ")));
            }
        }
        return left;
    }

    /** Db2 refuses a rollback until it has noticed that the branch's connection is gone. */
    private void removeBranches(Db2Access fresh, List<String> left) {
        for (int round = 1; !branches.isEmpty(); round++) {
            try {
                rollBackBranches(fresh);
            } catch (Db2SinkException e) {
                boolean unreachable =
                        SqlFailure.isBehind(
                                e, failure -> failure.kind() == SqlFailure.Kind.CONNECTION);
                if (round >= (unreachable ? 2 : ROLLBACK_ATTEMPTS)) {
                    left.add(
                            e.getMessage()
                                    + " To end what is in doubt, set sink.transactional-id-prefix"
                                    + " to "
                                    + id
                                    + " in a copy of the file, and run db2-sync transactions on"
                                    + " it.");
                    return;
                }
                fresh.connection().pause(Duration.ofMillis(200));
            }
        }
    }

    private void dropSchema(Db2Access fresh, List<String> left) {
        SqlText drop = ServerCheckSql.dropSchema(schema);
        try {
            if (schemaMayExist) {
                fresh.connection()
                        .run("Dropping the schema " + schema, session -> session.execute(drop));
            }
        } catch (Db2SinkException e) {
            left.add(e.getMessage() + " Run: " + drop + ";");
        }
    }
}
