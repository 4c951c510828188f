// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind;
import io.github.flinkdb2.testkit.internal.storage.TableConstraint.Reference;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Column;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Db2's catalog views, kept as indexed tables in a private database and not in the user's file. */
final class SystemViews implements AutoCloseable {

    private static final int UTF_16 = 1200;
    private static final Map<String, String> RULES =
            Map.of("NO ACTION", "A", "CASCADE", "C", "SET NULL", "N", "RESTRICT", "R");

    /** Each view's columns after TABSCHEMA and TABNAME. */
    private static final Map<String, String> VIEWS =
            Map.of(
                    "SYSCAT.TABLES",
                            "TYPE CHAR(1), REMARKS VARCHAR, PARENTS INT, CHILDREN INT, SELFREFS"
                                + " INT, TBSPACE VARCHAR, TABLEORG CHAR(1), TEMPORALTYPE CHAR(1)",
                    "SYSCAT.COLUMNS",
                            "COLNAME VARCHAR, COLNO INT, TYPENAME VARCHAR, LENGTH INT, SCALE INT,"
                                + " TYPESTRINGUNITS VARCHAR, STRINGUNITSLENGTH INT, CODEPAGE INT,"
                                + " NULLS CHAR(1), \"DEFAULT\" VARCHAR, KEYSEQ INT, GENERATED"
                                + " CHAR(1), HIDDEN CHAR(1), IDENTITY CHAR(1)",
                    "SYSCAT.INDEXES",
                            "INDSCHEMA VARCHAR, INDNAME VARCHAR, UNIQUERULE CHAR(1), NULLKEYS"
                                    + " CHAR(1), INDEXTYPE VARCHAR",
                    "SYSCAT.TABCONST", "CONSTNAME VARCHAR, TYPE CHAR(1), ENFORCED CHAR(1)",
                    "SYSCAT.KEYCOLUSE", "CONSTNAME VARCHAR, COLNAME VARCHAR, COLSEQ INT",
                    "SYSCAT.CONSTDEP",
                            "CONSTNAME VARCHAR, BTYPE CHAR(1), BSCHEMA VARCHAR, BNAME VARCHAR",
                    "SYSCAT.REFERENCES",
                            "CONSTNAME VARCHAR, REFTABSCHEMA VARCHAR, REFTABNAME VARCHAR,"
                                    + " REFKEYNAME VARCHAR, COLCOUNT INT, DELETERULE CHAR(1),"
                                    + " UPDATERULE CHAR(1)",
                    "SYSCAT.INDEXCOLUSE",
                            "INDSCHEMA VARCHAR, INDNAME VARCHAR, COLNAME VARCHAR, COLSEQ INT,"
                                    + " COLORDER CHAR(1)",
                    "SYSIBMADM.ADMINTABINFO", "REORG_PENDING CHAR(1)");

    private final H2Session session;

    SystemViews() throws SQLException {
        session = new H2Session("jdbc:h2:mem:;MODE=DB2;DB_CLOSE_ON_EXIT=FALSE", true);
        session.execute("CREATE SCHEMA SYSCAT; CREATE SCHEMA SYSIBMADM");
        for (Map.Entry<String, String> view : VIEWS.entrySet()) {
            String columns = "TABSCHEMA VARCHAR, TABNAME VARCHAR, " + view.getValue();
            session.execute("CREATE TABLE " + view.getKey() + " (" + columns + ")");
            session.execute("CREATE INDEX ON " + view.getKey() + " (TABSCHEMA, TABNAME)");
        }
        session.execute("CREATE INDEX ON SYSCAT.INDEXCOLUSE (INDSCHEMA, INDNAME)");
        session.execute(
                "CREATE TABLE SYSCAT.TABLESPACES (TBSPACE VARCHAR, TBSPACEID INT, PAGESIZE INT,"
                        + " DATATYPE CHAR(1))");
        session.execute(
                "CREATE TABLE SYSIBMADM.DBCFG (NAME VARCHAR, \"VALUE\" VARCHAR, VALUE_FLAGS"
                        + " VARCHAR)");
    }

    ResultSet query(ParsedSql command, @Nullable Object[] values) throws SQLException {
        return session.open(
                command, command.h2Sql.replaceAll("\\b(DEFAULT|VALUE)\\b", "\"$1\""), values);
    }

    void setConfig(DatabaseConfig config) throws SQLException {
        session.execute("DELETE FROM SYSIBMADM.DBCFG");
        for (String name : config.names()) {
            String flag = config.isAutomatic(name) ? "AUTOMATIC" : "NONE";
            insert("SYSIBMADM.DBCFG", name, config.value(name), flag);
        }
    }

    void setTableSpaces(List<Integer> pageSizes) throws SQLException {
        session.execute("DELETE FROM SYSCAT.TABLESPACES");
        for (int size : pageSizes) {
            int id = 2 + pageSizes.indexOf(size);
            insert("SYSCAT.TABLESPACES", TableLimits.tableSpace(size), id, size, "L");
        }
    }

    void remove(QualifiedName table) throws SQLException {
        for (String view : VIEWS.keySet()) {
            session.update(
                    "DELETE FROM " + view + " WHERE TABSCHEMA = ? AND TABNAME = ?",
                    table.schema,
                    table.name);
        }
    }

    void add(TableDefinition table, int codePage) throws SQLException {
        String schema = table.name.schema;
        String name = table.name.name;
        insert(
                "SYSCAT.TABLES",
                schema,
                name,
                table.view ? "V" : "T",
                table.remarks,
                table.parents.size(),
                table.children.size(),
                Collections.frequency(table.parents, table.name),
                TableLimits.tableSpace(table.pageSize),
                table.byColumn ? "C" : "R",
                "N");
        insert("SYSIBMADM.ADMINTABINFO", schema, name, table.pendingAlters > 0 ? "Y" : "N");
        int number = 0;
        for (Column column : table.columns.values()) {
            add(table, column, number++, codePage);
            if (column.type.kind == SqlTypeKind.XML) {
                addOwnIndex(table, "XPTH", column.name);
            }
        }
        if (table.byColumn) {
            addOwnIndex(table, "CPMA", "SQLNOTAPPLICABLE");
        }
        for (Index index : table.indexes) {
            add(table, index, "REG");
        }
        for (TableConstraint constraint : table.constraints) {
            add(schema, name, constraint);
        }
    }

    /** Db2 lists the indexes that it keeps for itself along with the user's. */
    private void addOwnIndex(TableDefinition table, String type, String column)
            throws SQLException {
        String name = String.join(" ", "SQL", type, table.name.name, column);
        add(table, new Index(name, Index.UNIQUE, List.of(column)), type);
    }

    private void add(TableDefinition table, Index index, String type) throws SQLException {
        String schema = table.name.schema;
        String name = table.name.name;
        String nullKeys = index.nullsDistinct && !table.isIndexOfConstraint(index.name) ? "N" : "Y";
        insert(
                "SYSCAT.INDEXES",
                schema,
                name,
                schema,
                index.name,
                index.uniqueRule,
                nullKeys,
                type);
        for (String column : index.columns) {
            int at = index.columns.indexOf(column) + 1;
            insert("SYSCAT.INDEXCOLUSE", schema, name, schema, index.name, column, at, "A");
        }
    }

    private void add(String schema, String table, TableConstraint constraint) throws SQLException {
        String name = constraint.name();
        boolean enforced = true;
        if (constraint instanceof Reference) {
            Reference key = (Reference) constraint;
            enforced = key.enforced;
            insert(
                    "SYSCAT.REFERENCES",
                    schema,
                    table,
                    name,
                    key.parent.schema,
                    key.parent.name,
                    key.parentKey.name(),
                    key.columns.size(),
                    RULES.get(key.onDelete),
                    RULES.get(key.onUpdate));
        }
        insert("SYSCAT.TABCONST", schema, table, name, constraint.type, enforced ? "Y" : "N");
        for (int i = 0; i < constraint.columns.size(); i++) {
            insert("SYSCAT.KEYCOLUSE", schema, table, name, constraint.columns.get(i), i + 1);
        }
        if (constraint.index != null) {
            insert("SYSCAT.CONSTDEP", schema, table, name, "I", schema, constraint.index);
        }
    }

    private void add(TableDefinition table, Column column, int number, int textCodePage)
            throws SQLException {
        SqlDataType type = column.type;
        SqlDataType.Units units = type.bitData ? null : type.units;
        int keyPosition = table.primaryKey().indexOf(column.name) + 1;
        int codePage =
                units == null
                        ? 0
                        : type.kind.family == SqlTypeKind.Family.GRAPHIC ? UTF_16 : textCodePage;
        insert(
                "SYSCAT.COLUMNS",
                table.name.schema,
                table.name.name,
                column.name,
                number,
                type.kind.db2Name(),
                type.catalogLength(),
                type.kind == SqlTypeKind.TIMESTAMP ? type.length : type.scale,
                units == null ? null : units.name(),
                units == null ? null : type.length,
                codePage,
                column.nullable ? "Y" : "N",
                column.defaultValue,
                keyPosition == 0 ? null : keyPosition,
                column.generated,
                column.hidden ? "I" : " ",
                column.identity ? "Y" : "N");
    }

    private void insert(String view, @Nullable Object... values) throws SQLException {
        session.update(
                "INSERT INTO " + view + " VALUES (?" + ", ?".repeat(values.length - 1) + ")",
                values);
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
