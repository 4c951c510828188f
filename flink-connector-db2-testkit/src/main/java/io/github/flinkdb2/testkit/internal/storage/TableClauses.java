// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.sql.SqlTranslator;
import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Column;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.flink.annotation.Internal;

/**
 * Translates the clauses of one CREATE TABLE or ALTER TABLE, and applies them to a draft of the
 * table so that Db2's rules can be checked before H2 changes anything.
 */
@Internal
public final class TableClauses {

    private static final String[] CLAUSE_STARTS = {"ADD", "ALTER", "DROP", "RENAME"};

    public final TableDefinition draft;

    /** The H2 statements that must run first. */
    public final Set<String> domains = new LinkedHashSet<>();

    /** The tables that new foreign keys point to. */
    public final Set<QualifiedName> referenced = new LinkedHashSet<>();

    public boolean needsReorg;

    private final String currentSchema;
    private final Set<String> keyColumns = new LinkedHashSet<>();

    public TableClauses(TableDefinition draft, String currentSchema) {
        this.draft = draft;
        this.currentSchema = currentSchema;
    }

    /** Translates a column or a constraint. */
    public String element(SqlTokens sql) throws SQLException {
        return startsConstraint(sql) ? constraint(sql) : column(sql);
    }

    /** Translates the next clause of an ALTER TABLE. Returns nothing if H2 does not need it. */
    public Optional<String> alteration(SqlTokens sql) throws SQLException {
        if (sql.accept("VOLATILE") || sql.accept("NOT", "VOLATILE")) {
            sql.accept("CARDINALITY");
            return Optional.empty();
        }
        switch (sql.next()) {
            case "ADD":
                return Optional.of("ADD " + add(sql.until(CLAUSE_STARTS)));
            case "ALTER":
                sql.accept("COLUMN");
                Column column = draft.column(sql.name());
                String name = SqlTokens.quote(column.name);
                return Optional.of("ALTER COLUMN " + name + " " + alterColumn(column, sql));
            case "DROP":
                return Optional.of("DROP " + drop(sql.until(CLAUSE_STARTS)));
            case "RENAME":
                sql.expect("COLUMN");
                return Optional.of("RENAME COLUMN " + rename(sql));
            default:
                throw sql.unexpected();
        }
    }

    public void checkKeysNotNull() throws SQLException {
        keyColumns.addAll(draft.primaryKey());
        for (String name : keyColumns) {
            if (draft.column(name).nullable) {
                throw SqlCode.NULLABLE_KEY.error(name);
            }
        }
    }

    private static boolean startsConstraint(SqlTokens sql) {
        return Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK").contains(sql.peek());
    }

    private String constraint(SqlTokens sql) throws SQLException {
        SqlTokens key = sql.copy();
        if (key.accept("CONSTRAINT")) {
            key.name();
        }
        if (key.accept("PRIMARY", "KEY")) {
            addKey(Index.PRIMARY, key.columnNames());
        } else if (key.accept("UNIQUE")) {
            addKey(Index.UNIQUE, key.columnNames());
        }
        return options(sql);
    }

    private void addKey(String rule, List<String> columns) {
        draft.indexes.add(new Index("", rule, columns));
        keyColumns.addAll(columns);
    }

    private String column(SqlTokens sql) throws SQLException {
        String name = sql.name();
        SqlDataType type = SqlDataType.read(sql);
        draft.add(new Column(name, type, !sql.copy().until("CHECK").contains("NOT", "NULL")));
        if (sql.contains("PRIMARY", "KEY") || sql.contains("UNIQUE")) {
            addKey(sql.contains("UNIQUE") ? Index.UNIQUE : Index.PRIMARY, List.of(name));
        }
        return SqlTokens.quote(name) + " " + h2Type(type) + " " + options(sql);
    }

    private String h2Type(SqlDataType type) {
        if (!type.needsDomain()) {
            return type.h2Type();
        }
        String domain = "PUBLIC." + SqlTokens.quote(type.toString());
        String definition = type.h2Type() + type.h2LengthCheck();
        domains.add("CREATE DOMAIN IF NOT EXISTS " + domain + " AS " + definition);
        return domain;
    }

    /** Translates what follows a column's type, or a whole constraint. */
    private String options(SqlTokens sql) throws SQLException {
        StringJoiner out = new StringJoiner(" ");
        while (sql.hasNext()) {
            if (sql.accept("REFERENCES")) {
                QualifiedName parent = sql.tableName(currentSchema);
                referenced.add(parent);
                out.add("REFERENCES " + parent.sql());
            } else if (sql.accept("AS", "IDENTITY")) {
                out.add("AS IDENTITY");
                if (sql.startsWith("(")) {
                    out.add("(" + sql.group().toString().replace(",", "") + ")");
                }
            } else if (sql.accept("INLINE", "LENGTH")) {
                sql.number();
            } else if (!skipIgnored(sql)) {
                out.add(sql.next());
            }
        }
        return new SqlTranslator(currentSchema).translate(SqlTokens.of(out.toString()));
    }

    private static boolean skipIgnored(SqlTokens sql) {
        return (sql.startsWith("WITH", "DEFAULT") && sql.accept("WITH"))
                || sql.accept("NOT", "LOGGED")
                || sql.accept("LOGGED")
                || sql.accept("NOT", "COMPACT")
                || sql.accept("COMPACT");
    }

    private String add(SqlTokens sql) throws SQLException {
        if (startsConstraint(sql)) {
            return constraint(sql);
        }
        sql.accept("COLUMN");
        if (sql.contains("NOT", "NULL") && !sql.contains("DEFAULT") && !sql.contains("GENERATED")) {
            throw SqlCode.NOT_NULL_NEEDS_DEFAULT.error(sql.name());
        }
        return "COLUMN " + column(sql);
    }

    private String alterColumn(Column column, SqlTokens sql) throws SQLException {
        if (sql.accept("SET", "DATA", "TYPE")) {
            SqlDataType type = SqlDataType.read(sql);
            if (!canAlter(column.type, type)) {
                throw SqlCode.INCOMPATIBLE_ALTER.error(draft.name + ";" + column.name);
            }
            boolean resizable = type.kind.isVarying() || type.kind.isLob();
            needsReorg |= type.kind != column.type.kind || !resizable;
            draft.columns.put(column.name, new Column(column.name, type, column.nullable));
            return "SET DATA TYPE " + h2Type(type);
        }
        String action = sql.next();
        if (sql.accept("NOT", "NULL")) {
            needsReorg = true;
            draft.columns.put(
                    column.name, new Column(column.name, column.type, action.equals("DROP")));
            return action + " NOT NULL";
        }
        return action + " " + options(sql.until(CLAUSE_STARTS));
    }

    /** Allows only changes that keep every value and stay within one family of types. */
    private static boolean canAlter(SqlDataType from, SqlDataType to) {
        if (from.kind.family != to.kind.family
                || from.kind.isLob() != to.kind.isLob()
                || from.bitData != to.bitData) {
            return false;
        }
        if (from.kind == SqlTypeKind.DECIMAL && to.kind == SqlTypeKind.DECIMAL) {
            return to.scale >= from.scale && to.length - to.scale >= from.length - from.scale;
        }
        return !from.kind.isString() || to.bytes() >= from.bytes();
    }

    private String drop(SqlTokens sql) throws SQLException {
        if (sql.accept("PRIMARY", "KEY")) {
            draft.indexes.removeIf(index -> index.uniqueRule.equals(Index.PRIMARY));
            return "PRIMARY KEY";
        }
        if (sql.accept("FOREIGN", "KEY")
                || sql.accept("CONSTRAINT")
                || sql.accept("CHECK")
                || sql.accept("UNIQUE")) {
            return "CONSTRAINT " + sql;
        }
        sql.accept("COLUMN");
        String name = draft.column(sql.name()).name;
        draft.columns.remove(name);
        draft.indexes.removeIf(index -> index.columns.contains(name));
        needsReorg = true;
        return "COLUMN " + SqlTokens.quote(name);
    }

    private String rename(SqlTokens sql) throws SQLException {
        Column column = draft.column(sql.name());
        sql.expect("TO");
        String name = sql.name();
        draft.add(new Column(name, column.type, column.nullable));
        draft.columns.remove(column.name);
        for (int i = 0; i < draft.indexes.size(); i++) {
            Index index = draft.indexes.get(i);
            List<String> key = new ArrayList<>(index.columns);
            Collections.replaceAll(key, column.name, name);
            draft.indexes.set(i, new Index(index.name, index.uniqueRule, key));
        }
        return SqlTokens.quote(column.name) + " TO " + SqlTokens.quote(name);
    }
}
