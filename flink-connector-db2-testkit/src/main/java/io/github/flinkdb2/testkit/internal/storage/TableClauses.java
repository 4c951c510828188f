// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.EndOfDay;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.sql.SqlTranslator;
import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind;
import io.github.flinkdb2.testkit.internal.storage.TableConstraint.Reference;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Column;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.annotation.Internal;

/**
 * Translates the clauses of one CREATE TABLE or ALTER TABLE, and applies them to a draft of the
 * table so that Db2's rules can be checked before H2 changes anything.
 */
@Internal
public final class TableClauses {

    private static final String[] CLAUSE_STARTS = {"ADD", "ALTER", "DROP", "RENAME"};
    private static final String SCRATCH_COLUMN = SqlTokens.quote(" SCRATCH");
    private static final int MAX_CONSTANT_DIGITS = 31;
    private static final long GENERATED_NAMES = 1_000_000_000_000_000L;

    public final TableDefinition draft;

    /** The H2 statements that must run first. */
    public final Set<String> domains = new LinkedHashSet<>();

    /** The tables that new foreign keys point to. */
    public final Set<QualifiedName> referenced = new LinkedHashSet<>();

    /** Whether a foreign key is to be enforced from now on, by its name in H2. */
    public final Map<String, Boolean> enforcement = new LinkedHashMap<>();

    public boolean needsReorg;

    private final String currentSchema;
    private final boolean enforcesKeys;
    private final Set<String> keyColumns = new LinkedHashSet<>();
    private final Set<String> newConstraints = new LinkedHashSet<>();

    private boolean hasInlineLength;

    public TableClauses(TableDefinition draft, String currentSchema, DatabaseConfig config) {
        this.enforcesKeys = config.value("ddl_constraint_def").equals("YES");
        this.draft = draft;
        this.currentSchema = currentSchema;
    }

    /** Translates a column or a constraint. */
    public String element(SqlTokens sql) throws SQLException {
        return startsConstraint(sql) ? constraint(sql) : column(sql);
    }

    /** Translates the next clause of an ALTER TABLE into the statements that H2 needs, if any. */
    public List<String> alteration(SqlTokens sql) throws SQLException {
        if (draft.byColumn
                && (Set.of("VOLATILE", "RENAME", "ALTER").contains(sql.peek())
                        || sql.startsWith("DROP", "COLUMN"))) {
            throw SqlCode.NOT_FOR_COLUMN_TABLES.error(draft.name + ";" + sql.peek());
        }
        if (sql.accept("VOLATILE") || sql.accept("NOT", "VOLATILE")) {
            sql.accept("CARDINALITY");
            return List.of();
        }
        if (sql.accept("ALTER", "FOREIGN", "KEY")) {
            alterForeignKey(sql.until(CLAUSE_STARTS));
            return List.of();
        }
        switch (sql.next()) {
            case "ADD":
                return List.of(draft.alter("ADD " + add(sql.until(CLAUSE_STARTS))));
            case "ALTER":
                sql.accept("COLUMN");
                Column column = draft.column(sql.name());
                String name = SqlTokens.quote(column.name);
                return List.of(
                        draft.alter("ALTER COLUMN " + name + " " + alterColumn(column, sql)));
            case "DROP":
                return drop(sql.until(CLAUSE_STARTS));
            case "RENAME":
                sql.expect("COLUMN");
                return List.of(draft.alter("RENAME COLUMN " + rename(sql)));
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

    /** A column-organized table has no XML column, and keeps no LOB inline. */
    public void checkOrganization() throws SQLException {
        boolean hasXml =
                draft.columns.values().stream()
                        .anyMatch(column -> column.type.kind == SqlTypeKind.XML);
        if (draft.byColumn && (hasXml || hasInlineLength)) {
            throw SqlCode.NOT_FOR_COLUMN_TABLES.error(
                    draft.name + ";" + (hasXml ? "XML" : "INLINE LENGTH"));
        }
    }

    private static boolean startsConstraint(SqlTokens sql) {
        return Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK").contains(sql.peek());
    }

    private String constraint(SqlTokens sql) throws SQLException {
        String name = sql.accept("CONSTRAINT") ? sql.name() : null;
        SqlTokens key = sql.copy();
        if (key.accept("PRIMARY", "KEY")) {
            addKey(Index.PRIMARY, key.columnNames());
        } else if (key.accept("UNIQUE")) {
            addKey(Index.UNIQUE, key.columnNames());
        } else if (key.accept("FOREIGN", "KEY")) {
            return foreignKey(name == null ? generatedName() : name, sql);
        }
        return (name == null ? "" : named(claimName(name))) + options(sql);
    }

    /** Names the key here, since one that is not enforced must be found again in H2. */
    private String foreignKey(String name, SqlTokens sql) throws SQLException {
        String h2Name = claimName(name);
        String definition = options(sql.until("NOT", "ENFORCED", "ENABLE", "DISABLE"));
        if (readEnforcement(sql).orElse(true)) {
            return named(h2Name) + definition;
        }
        enforcement.put(h2Name, false);
        return named(h2Name) + definition + " NOCHECK";
    }

    private void alterForeignKey(SqlTokens sql) throws SQLException {
        TableConstraint key = findConstraint(sql.name(), TableConstraint.FOREIGN);
        if (!sql.hasNext()) {
            throw sql.unexpected();
        }
        readEnforcement(sql).ifPresent(enforced -> enforcement.put(key.h2Name, enforced));
    }

    /** Reads a foreign key's attributes. Those for the optimizer have no effect. */
    private static Optional<Boolean> readEnforcement(SqlTokens sql) throws SQLException {
        Optional<Boolean> enforced = Optional.empty();
        while (sql.hasNext()) {
            if (sql.accept("ENFORCED")) {
                enforced = Optional.of(true);
            } else if (sql.accept("NOT", "ENFORCED")) {
                enforced = Optional.of(false);
            } else if (sql.accept("ENABLE") || sql.accept("DISABLE")) {
                sql.expect("QUERY", "OPTIMIZATION");
            } else {
                sql.accept("NOT");
                sql.expect("TRUSTED");
            }
        }
        return enforced;
    }

    private static String generatedName() {
        return String.format("SQL%015d", ThreadLocalRandom.current().nextLong(GENERATED_NAMES));
    }

    /** Returns the name for H2. */
    private String claimName(String name) throws SQLException {
        if (!newConstraints.add(name)
                || draft.constraints.stream().anyMatch(each -> each.name().equals(name))) {
            throw SqlCode.ALREADY_EXISTS.error(name + ";CONSTRAINT");
        }
        return TableConstraint.newH2Name(name);
    }

    private static String named(String h2Name) {
        return "CONSTRAINT " + SqlTokens.quote(h2Name) + " ";
    }

    private TableConstraint findConstraint(String name, String... types) throws SQLException {
        return draft.constraints.stream()
                .filter(each -> each.name().equals(name) && List.of(types).contains(each.type))
                .findAny()
                .orElseThrow(() -> SqlCode.UNDEFINED_NAME.error(name));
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
        // H2 takes this option only right after the type.
        String visibility = sql.contains("IMPLICITLY", "HIDDEN") ? " INVISIBLE " : " ";
        String options = options(sql);
        if (type.kind == SqlTypeKind.TIME) {
            options = options.replace(EndOfDay.IN_DB2, EndOfDay.IN_H2);
        }
        return SqlTokens.quote(name) + " " + h2Type(type) + visibility + options;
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
            } else if (sql.accept("CONSTRAINT")) {
                out.add(named(claimName(sql.name())));
            } else if (sql.accept("AS", "IDENTITY")) {
                out.add("AS IDENTITY");
                if (sql.startsWith("(")) {
                    out.add("(" + sql.group().toString().replace(",", "") + ")");
                }
            } else if (sql.startsWith("PRIMARY", "KEY") || sql.startsWith("UNIQUE")) {
                out.add(key(sql));
            } else if (sql.accept("INLINE", "LENGTH")) {
                hasInlineLength = true;
                sql.number();
            } else if (!skipIgnored(sql)) {
                out.add(checkConstant(sql.next()));
            }
        }
        return new SqlTranslator(currentSchema).translate(SqlTokens.of(out.toString()));
    }

    /** A key that is not enforced has no index. H2 has no such keys, so it gets none. */
    private String key(SqlTokens sql) throws SQLException {
        String kind = sql.accept("PRIMARY", "KEY") ? "PRIMARY KEY" : sql.next();
        String columns = sql.startsWith("(") ? " (" + sql.group() + ")" : "";
        boolean enforced =
                sql.accept("ENFORCED") || (!sql.accept("NOT", "ENFORCED") && enforcesKeys);
        return enforced ? kind + columns : "CHECK (TRUE)";
    }

    private static String checkConstant(String token) throws SQLException {
        if (token.matches("[0-9.]+") && token.replace(".", "").length() > MAX_CONSTANT_DIGITS) {
            throw SqlCode.CONSTANT_OUT_OF_RANGE.error(token);
        }
        return token;
    }

    private static boolean skipIgnored(SqlTokens sql) {
        return (sql.startsWith("WITH", "DEFAULT") && sql.accept("WITH"))
                || sql.accept("IMPLICITLY", "HIDDEN")
                || sql.accept("NOT", "HIDDEN")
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
            if (column.identity || !canAlter(column.type, type)) {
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

    private List<String> drop(SqlTokens sql) throws SQLException {
        TableConstraint constraint;
        if (sql.accept("PRIMARY", "KEY")) {
            constraint =
                    draft.constraints.stream()
                            .filter(each -> each.type.equals(TableConstraint.PRIMARY))
                            .findAny()
                            .orElseThrow(() -> SqlCode.NO_PRIMARY_KEY.error(draft.name.toString()));
        } else if (sql.accept("FOREIGN", "KEY")) {
            constraint = findConstraint(sql.name(), TableConstraint.FOREIGN);
        } else if (sql.accept("UNIQUE")) {
            constraint = findConstraint(sql.name(), TableConstraint.UNIQUE);
        } else if (sql.accept("CHECK")) {
            constraint = findConstraint(sql.name(), TableConstraint.CHECK);
        } else if (sql.accept("CONSTRAINT")) {
            constraint =
                    findConstraint(
                            sql.name(),
                            TableConstraint.PRIMARY,
                            TableConstraint.UNIQUE,
                            TableConstraint.FOREIGN,
                            TableConstraint.CHECK);
        } else {
            return List.of(draft.alter("DROP " + dropColumn(sql)));
        }
        sql.expectEnd();
        return dropConstraint(constraint);
    }

    /** As in Db2, the foreign keys that refer to a key are dropped with it. */
    private List<String> dropConstraint(TableConstraint constraint) {
        draft.constraints.remove(constraint);
        draft.indexes.removeIf(index -> index.name.equals(constraint.index));
        List<String> statements = new ArrayList<>(List.of(draft.alter(constraint.dropClause())));
        if (constraint.type.equals(TableConstraint.PRIMARY)) {
            // H2 goes on storing rows by a dropped integer key until it copies the table.
            statements.add(draft.alter("ADD COLUMN " + SCRATCH_COLUMN + " INT"));
            statements.add(draft.alter("DROP COLUMN " + SCRATCH_COLUMN));
        }
        List<Reference> sharing = draft.references();
        sharing.removeIf(
                key -> constraint.index == null || !constraint.columns.containsAll(key.columns));
        return draft.withoutReferences(statements, sharing);
    }

    private String dropColumn(SqlTokens sql) throws SQLException {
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
