// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static io.github.flinkdb2.testkit.internal.storage.H2Dictionary.PAGE_SIZE;
import static io.github.flinkdb2.testkit.internal.storage.H2Dictionary.PENDING_ALTERS;

import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.sql.SqlTranslator;
import io.github.flinkdb2.testkit.internal.storage.H2Dictionary;
import io.github.flinkdb2.testkit.internal.storage.TableClauses;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import io.github.flinkdb2.testkit.internal.storage.TableLimits;
import io.github.flinkdb2.testkit.internal.storage.TableRegistry;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Runs one DDL statement or REORG: takes Db2's locks, checks Db2's rules, then changes H2. */
final class DdlExecution {

    private static final int MAX_COMMENT_BYTES = 254;
    private static final int MAX_PENDING_ALTERS = 3;

    private final ClientLink link;
    private final DatabaseEngine database;
    private final TableRegistry catalog;
    private final UnitOfWork transaction;
    private final String currentSchema;

    DdlExecution(ClientLink link, String currentSchema) throws SQLException {
        link.refuseInBranch(SqlCode.NOT_ALLOWED_IN_BRANCH, "DDL or REORG");
        this.link = link;
        this.database = link.database;
        this.catalog = database.catalog;
        this.transaction = link.transaction();
        this.currentSchema = currentSchema;
    }

    void run(SqlTokens sql) throws SQLException {
        if (sql.accept("CREATE", "TABLE")) {
            createTable(sql);
        } else if (sql.accept("ALTER", "TABLE")) {
            alterTable(sql);
        } else if (sql.accept("DROP", "TABLE")) {
            dropTable(sql);
        } else if (sql.accept("DROP", "INDEX")) {
            dropIndex(sql);
        } else if (sql.accept("TRUNCATE")) {
            truncate(sql);
        } else if (sql.accept("COMMENT", "ON")) {
            comment(sql);
        } else if (sql.accept("RENAME")) {
            renameTable(sql);
        } else if (sql.accept("CREATE", "UNIQUE", "INDEX")) {
            createIndex(sql, Index.UNIQUE);
        } else if (sql.accept("CREATE", "INDEX")) {
            createIndex(sql, Index.DUPLICATES);
        } else {
            passOn(sql);
        }
    }

    void reorg(SqlTokens sql) throws SQLException {
        sql.expect("REORG", "TABLE");
        QualifiedName table = sql.tableName(currentSchema);
        link.finishLocal(true);
        DdlExecution alone = new DdlExecution(link, currentSchema);
        try {
            if (alone.lock(table).byColumn) {
                link.finishLocal(false);
                throw SqlCode.NOT_FOR_COLUMN_TABLES.error(table + ";REORG");
            }
        } catch (SQLException e) {
            if (!SqlCode.LOCK_TIMEOUT.is(e)) {
                throw e;
            }
            // ADMIN_CMD reports the errors of a REORG under a code of its own.
            link.finishLocal(false);
            throw SqlCode.REORG_FAILED.error(String.valueOf(e.getErrorCode()));
        }
        alone.apply(table, List.of(H2Dictionary.dropAttribute(PENDING_ALTERS, table)));
        link.finishLocal(true);
    }

    static void undoCreate(DatabaseEngine database, QualifiedName table) throws SQLException {
        SqlRunnable drop =
                () -> database.storage.admin.execute(String.join("; ", dropStatements(table)));
        database.storage.alone(
                () -> {
                    database.catalog.constraints.redefine(table, Map.of(), drop);
                    database.catalog.reload(table);
                });
    }

    private void createTable(SqlTokens sql) throws SQLException {
        boolean ifAbsent = sql.accept("IF", "NOT", "EXISTS");
        QualifiedName name = sql.tableName(currentSchema);
        if (name.schema.startsWith("SYS")) {
            throw SqlCode.RESERVED_SCHEMA.error(name.schema + ";SYS");
        }
        if (!claimName(name)) {
            if (ifAbsent) {
                return;
            }
            throw SqlCode.ALREADY_EXISTS.error(name + ";TABLE");
        }
        TableClauses clauses =
                new TableClauses(new TableDefinition(name), currentSchema, catalog.config);
        StringJoiner create = new StringJoiner(", ", "CREATE TABLE " + name.sql() + " (", ")");
        for (SqlTokens element : sql.group().list()) {
            create.add(clauses.element(element));
        }
        boolean byColumn =
                readOrganization(sql, catalog.config.value("dft_table_org").equals("COLUMN"));
        int pageSize =
                sql.accept("IN")
                        ? catalog.limits.pageSizeOf(sql.name())
                        : catalog.limits.choosePageSize(clauses.draft);
        byColumn = readOrganization(sql, byColumn);
        sql.expectEnd();
        clauses.draft.pageSize = pageSize;
        clauses.draft.byColumn = byColumn;
        List<String> statements = check(clauses);
        statements.add(create.toString());
        if (pageSize != TableLimits.DEFAULT_PAGE_SIZE) {
            statements.add(H2Dictionary.setAttribute(PAGE_SIZE, name, pageSize));
        }
        if (byColumn) {
            statements.add(H2Dictionary.setAttribute(H2Dictionary.BY_COLUMN, name, 1));
        }
        database.storage.ensureSchema(name.schema);
        redefine(name, statements, clauses.enforcement);
        transaction.createdTables.add(name);
    }

    /** Returns whether the table is organized by column. */
    private static boolean readOrganization(SqlTokens sql, boolean otherwise) {
        return sql.accept("ORGANIZE", "BY", "COLUMN")
                || (!sql.accept("ORGANIZE", "BY", "ROW") && otherwise);
    }

    /**
     * Locks a table name if it is free. This waits for an uncommitted creation of the table, but
     * not for the table's writers.
     */
    private boolean claimName(QualifiedName name) throws SQLException {
        LockWait wait = new LockWait(link);
        while (true) {
            boolean exists = catalog.find(name).isPresent();
            if (exists
                    && database.locks.isDefinitionCommitted(transaction, name)
                    && catalog.find(name).isPresent()) {
                return false;
            }
            if (!exists && database.locks.tryClaim(transaction, name)) {
                return catalog.find(name).isEmpty();
            }
            wait.pause();
        }
    }

    private void alterTable(SqlTokens sql) throws SQLException {
        TableDefinition table = lock(sql.tableName(currentSchema));
        TableClauses clauses = new TableClauses(table.draft(), currentSchema, catalog.config);
        List<String> alterations = new ArrayList<>();
        do {
            alterations.addAll(clauses.alteration(sql));
        } while (sql.hasNext());
        List<String> statements = check(clauses);
        statements.addAll(alterations);
        if (clauses.needsReorg && !transaction.restructuredTables.contains(table.name)) {
            if (table.pendingAlters == MAX_PENDING_ALTERS) {
                throw SqlCode.TOO_MANY_ALTERS.error(table.name + ";23");
            }
            statements.add(
                    H2Dictionary.setAttribute(PENDING_ALTERS, table.name, table.pendingAlters + 1));
        }
        redefine(table.name, statements, clauses.enforcement);
        if (clauses.needsReorg) {
            transaction.restructuredTables.add(table.name);
        }
    }

    /** Checks Db2's rules, and returns the statements that must run before the clauses. */
    private List<String> check(TableClauses clauses) throws SQLException {
        clauses.checkKeysNotNull();
        clauses.checkOrganization();
        catalog.limits.check(clauses.draft);
        for (QualifiedName parent : clauses.referenced) {
            if (!parent.equals(clauses.draft.name)) {
                lock(parent);
            }
        }
        return new ArrayList<>(clauses.domains);
    }

    private void dropTable(SqlTokens sql) throws SQLException {
        boolean ifPresent = sql.accept("IF", "EXISTS");
        QualifiedName name = sql.tableName(currentSchema);
        sql.expectEnd();
        if (!ifPresent || catalog.find(name).isPresent()) {
            redefine(lock(name).name, dropStatements(name), Map.of());
        }
    }

    private static List<String> dropStatements(QualifiedName table) {
        return List.of(
                "DROP TABLE IF EXISTS " + table.sql() + " CASCADE",
                H2Dictionary.dropAttribute(PAGE_SIZE, table),
                H2Dictionary.dropAttribute(H2Dictionary.BY_COLUMN, table),
                H2Dictionary.dropAttribute(PENDING_ALTERS, table));
    }

    private void truncate(SqlTokens sql) throws SQLException {
        sql.accept("TABLE");
        QualifiedName name = sql.tableName(currentSchema);
        sql.until("IMMEDIATE");
        sql.expect("IMMEDIATE");
        if (transaction.statements.size() > 1) {
            throw SqlCode.NOT_FIRST_IN_TRANSACTION.error("TRUNCATE");
        }
        TableDefinition table = lock(name);
        if (table.pendingAlters > 0) {
            throw SqlCode.REORG_PENDING.error("7;" + name);
        }
        if (table.hasEnforcedChildren) {
            throw SqlCode.TRUNCATE_OF_PARENT.error(name + ";TRUNCATE");
        }
        apply(name, List.of("TRUNCATE TABLE " + name.sql()));
    }

    private void comment(SqlTokens sql) throws SQLException {
        String statement = "COMMENT ON " + sql;
        boolean onTable = sql.accept("TABLE");
        if (!onTable) {
            sql.expect("COLUMN");
        }
        SqlTokens target = sql.until("IS");
        sql.expect("IS");
        if (sql.text().getBytes(StandardCharsets.UTF_8).length > MAX_COMMENT_BYTES) {
            throw SqlCode.STRING_CONSTANT_TOO_LONG.error(
                    "a comment holds " + MAX_COMMENT_BYTES + " bytes");
        }
        QualifiedName table = target.tableName(currentSchema);
        // A column name of two parts has no schema: it names the table and the column.
        if (!onTable && !target.hasNext()) {
            table = new QualifiedName(currentSchema, table.schema);
        }
        apply(lock(table).name, List.of(statement));
    }

    private void renameTable(SqlTokens sql) throws SQLException {
        sql.accept("TABLE");
        TableDefinition table = lock(sql.tableName(currentSchema));
        sql.expect("TO");
        QualifiedName renamed = new QualifiedName(table.name.schema, sql.name());
        sql.expectEnd();
        if (!claimName(renamed)) {
            throw SqlCode.ALREADY_EXISTS.error(renamed + ";TABLE");
        }
        List<String> statements = new ArrayList<>();
        statements.add("ALTER TABLE " + table.name.sql() + " RENAME TO " + renamed.sql());
        statements.add(H2Dictionary.setAttribute(PAGE_SIZE, renamed, table.pageSize));
        statements.add(H2Dictionary.setAttribute(PENDING_ALTERS, renamed, table.pendingAlters));
        if (table.byColumn) {
            statements.add(H2Dictionary.setAttribute(H2Dictionary.BY_COLUMN, renamed, 1));
        }
        statements.addAll(dropStatements(table.name));
        database.locks.markRedefined(transaction, renamed);
        try {
            redefine(table.name, statements, Map.of());
        } finally {
            catalog.reload(renamed);
        }
        Collections.replaceAll(transaction.createdTables, table.name, renamed);
    }

    private void createIndex(SqlTokens sql, String uniqueRule) throws SQLException {
        String name = sql.tableName(currentSchema).name;
        sql.expect("ON");
        TableDefinition table = lock(sql.tableName(currentSchema)).draft();
        List<String> columns = sql.columnNames();
        table.indexes.add(new Index(name, uniqueRule, columns));
        catalog.limits.check(table);
        String unique =
                sql.contains("EXCLUDE", "NULL", "KEYS") ? "UNIQUE" : "UNIQUE NULLS NOT DISTINCT";
        String kind = uniqueRule.equals(Index.UNIQUE) ? unique : "";
        String index = new QualifiedName(table.name.schema, name).sql();
        String key = columns.stream().map(SqlTokens::quote).collect(Collectors.joining(", "));
        String create = "CREATE " + kind + " INDEX " + index + " ON " + table.name.sql();
        apply(table.name, List.of(create + " (" + key + ")"));
    }

    private void dropIndex(SqlTokens sql) throws SQLException {
        boolean ifPresent = sql.accept("IF", "EXISTS");
        QualifiedName index = sql.tableName(currentSchema);
        sql.expectEnd();
        Optional<QualifiedName> table = catalog.tableOfIndex(index);
        if (table.isPresent()) {
            redefine(table.get(), lock(table.get()).dropIndex(index.name), Map.of());
        } else if (!ifPresent) {
            throw SqlCode.UNDEFINED_NAME.error(index.toString());
        }
    }

    /** Passes DDL for views, sequences, schemas and indexes to H2, whose syntax is the same. */
    private void passOn(SqlTokens sql) throws SQLException {
        SqlTokens head = sql.copy();
        head.next();
        head.accept("OR", "REPLACE");
        if (!Set.of("VIEW", "SEQUENCE", "SCHEMA", "INDEX").contains(head.peek())) {
            throw head.unexpected();
        }
        if (!head.next().equals("SCHEMA") && sql.startsWith("CREATE")) {
            database.storage.ensureSchema(head.tableName(currentSchema).schema);
        }
        String statement = new SqlTranslator(currentSchema).translate(sql);
        runInH2(
                () -> execute(List.of(statement)),
                () -> {
                    database.storage.forgetSchemas();
                    catalog.reloadAll();
                });
    }

    /** Also locks related tables, since H2 rebuilds their constraints when it copies a table. */
    private TableDefinition lock(QualifiedName table) throws SQLException {
        LockWait wait = new LockWait(link);
        database.locks.lockExclusively(transaction, table, catalog.find(table).isPresent(), wait);
        for (QualifiedName relative : catalog.relativesOf(table)) {
            database.locks.lockExclusively(transaction, relative, true, wait);
        }
        catalog.refresh(table);
        return catalog.get(table);
    }

    private void apply(QualifiedName table, List<String> statements) throws SQLException {
        database.locks.markRedefined(transaction, table);
        runInH2(() -> execute(statements), () -> catalog.reload(table));
    }

    /** Like {@link #apply}, for statements that may affect foreign keys. */
    private void redefine(
            QualifiedName table, List<String> statements, Map<String, Boolean> enforcement)
            throws SQLException {
        database.locks.markRedefined(transaction, table);
        SqlRunnable ddl = () -> execute(statements);
        runInH2(
                () -> catalog.constraints.redefine(table, enforcement, ddl),
                () -> catalog.reload(table));
    }

    private void execute(List<String> statements) throws SQLException {
        try {
            for (String statement : statements) {
                database.storage.admin.execute(statement);
            }
        } catch (SQLException e) {
            // Db2 has its own error for a new foreign key that the existing rows break.
            throw SqlCode.MISSING_PARENT.is(H2Errors.toDb2(e))
                    ? SqlCode.ROWS_WITHOUT_PARENT.error(String.valueOf(e.getMessage()))
                    : e;
        }
    }

    private void runInH2(SqlRunnable change, SqlRunnable reload) throws SQLException {
        transaction.beforeDdl();
        database.storage.alone(
                () -> {
                    try {
                        database.storage.ensureSchema(currentSchema);
                        database.storage.admin.useSchema(currentSchema);
                        change.run();
                    } finally {
                        reload.run();
                    }
                });
    }
}
