// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import io.github.flinkdb2.testkit.internal.jdbc.ResultRows;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.tools.SimpleResultSet;

/**
 * Db2's catalog views inside Derby, in the schema DB2CAT. Derby calls the public methods as table
 * functions.
 */
public final class DerbyCatalog {

    private static final String NAMES = "TABSCHEMA VARCHAR(128), TABNAME VARCHAR(128), ";
    private static final int UTF_8 = 1208;

    private DerbyCatalog() {}

    static void install(Connection derby) throws SQLException {
        try (Statement ddl = derby.createStatement()) {
            ddl.execute("CREATE TABLE DB2CAT.NOTHING (N INT)");
            ddl.execute("CREATE TABLE DB2CAT.REMARKS (" + NAMES + "REMARKS VARCHAR(254))");
            ddl.execute(
                    "CREATE VIEW DB2CAT.TABLESPACES (TBSPACE, TBSPACEID, PAGESIZE, DATATYPE) AS"
                            + " VALUES ('USERSPACE1', 2, 4096, 'L')");
            view(
                    ddl,
                    "tables",
                    "TYPE CHAR(1), REMARKS VARCHAR(254), PARENTS INT, CHILDREN INT, SELFREFS INT");
            view(
                    ddl,
                    "columns",
                    "COLNAME VARCHAR(128), COLNO INT, TYPENAME VARCHAR(128), LENGTH INT, SCALE INT,"
                            + " TYPESTRINGUNITS VARCHAR(11), STRINGUNITSLENGTH INT, CODEPAGE INT,"
                            + " \"NULLS\" CHAR(1), \"DEFAULT\" VARCHAR(254), KEYSEQ INT, GENERATED"
                            + " CHAR(1)");
            view(
                    ddl,
                    "indexColUse",
                    "INDSCHEMA VARCHAR(128), INDNAME VARCHAR(128), UNIQUERULE CHAR(1), COLNAME"
                            + " VARCHAR(128), COLORDER CHAR(1)");
            ddl.execute(
                    "CREATE VIEW DB2CAT.INDEXES AS SELECT DISTINCT TABSCHEMA, TABNAME, INDSCHEMA,"
                            + " INDNAME, UNIQUERULE FROM DB2CAT.INDEXCOLUSE");
        }
        // Derby compiles its metadata queries on first use, under locks that would meet the tests'
        // DDL.
        DatabaseMetaData metaData = derby.getMetaData();
        metaData.getColumns(null, "DB2CAT", "NOTHING", "%").close();
        metaData.getPrimaryKeys(null, "DB2CAT", "NOTHING").close();
        metaData.getIndexInfo(null, "DB2CAT", "NOTHING", true, true).close();
        metaData.getImportedKeys(null, "DB2CAT", "NOTHING").close();
        metaData.getExportedKeys(null, "DB2CAT", "NOTHING").close();
    }

    private static void view(Statement ddl, String method, String columns) throws SQLException {
        ddl.execute(
                "CREATE FUNCTION DB2CAT.READ_"
                        + method
                        + "() RETURNS TABLE ("
                        + NAMES
                        + columns
                        + ") LANGUAGE JAVA PARAMETER STYLE DERBY_JDBC_RESULT_SET READS SQL DATA"
                        + " EXTERNAL NAME '"
                        + DerbyCatalog.class.getName()
                        + "."
                        + method
                        + "'");
        ddl.execute(
                "CREATE VIEW DB2CAT."
                        + method
                        + " AS SELECT * FROM TABLE(DB2CAT.READ_"
                        + method
                        + "()) T");
    }

    public static ResultSet tables() throws SQLException {
        return forEachTable(
                7,
                (derby, schema, table, out) -> {
                    List<List<Object>> remarks =
                            ResultRows.query(
                                    derby,
                                    "SELECT REMARKS FROM DB2CAT.REMARKS WHERE TABSCHEMA = '"
                                            + schema
                                            + "' AND TABNAME = '"
                                            + table
                                            + "'");
                    out.addRow(
                            schema,
                            table,
                            "T",
                            remarks.isEmpty() ? null : remarks.get(0).get(0),
                            names(
                                            derby.getMetaData()
                                                    .getImportedKeys(null, schema, table),
                                            "FK_NAME")
                                    .size(),
                            names(
                                            derby.getMetaData()
                                                    .getExportedKeys(null, schema, table),
                                            "FK_NAME")
                                    .size(),
                            0);
                });
    }

    public static ResultSet columns() throws SQLException {
        return forEachTable(
                14,
                (derby, schema, table, out) -> {
                    Map<String, Integer> key = new HashMap<>();
                    try (ResultSet part = derby.getMetaData().getPrimaryKeys(null, schema, table)) {
                        while (part.next()) {
                            key.put(part.getString("COLUMN_NAME"), part.getInt("KEY_SEQ"));
                        }
                    }
                    try (ResultSet column =
                            derby.getMetaData().getColumns(null, schema, table, "%")) {
                        while (column.next()) {
                            String name = column.getString("COLUMN_NAME");
                            String type = column.getString("TYPE_NAME");
                            boolean text = type.endsWith("CHAR") || type.equals("CLOB");
                            int length = column.getInt("COLUMN_SIZE");
                            int scale = column.getInt("DECIMAL_DIGITS");
                            LuwType standsFor = LuwType.ofDerbyLength(length).orElse(null);
                            if (standsFor != null) {
                                type = standsFor.typeName();
                                text = false;
                                length = standsFor.length;
                                scale = standsFor.scale;
                            }
                            out.addRow(
                                    schema,
                                    table,
                                    name,
                                    column.getInt("ORDINAL_POSITION") - 1,
                                    type.replaceFirst(" (\\(\\) )?FOR BIT DATA", "")
                                            .replaceFirst("^CHAR$", "CHARACTER"),
                                    length,
                                    scale,
                                    text ? "OCTETS" : null,
                                    text ? length : null,
                                    text ? UTF_8 : 0,
                                    column.getString("IS_NULLABLE").substring(0, 1),
                                    column.getString("COLUMN_DEF"),
                                    key.get(name),
                                    " ");
                        }
                    }
                });
    }

    public static ResultSet indexColUse() throws SQLException {
        return forEachTable(
                7,
                (derby, schema, table, out) -> {
                    try (ResultSet part =
                            derby.getMetaData().getIndexInfo(null, schema, table, true, true)) {
                        while (part.next()) {
                            out.addRow(
                                    schema,
                                    table,
                                    schema,
                                    part.getString("INDEX_NAME"),
                                    "U",
                                    part.getString("COLUMN_NAME"),
                                    "A");
                        }
                    }
                });
    }

    private interface TableReader {
        void read(Connection derby, String schema, String table, SimpleResultSet out)
                throws SQLException;
    }

    private static ResultSet forEachTable(int width, TableReader reader) throws SQLException {
        SimpleResultSet out = new SimpleResultSet();
        for (int i = 0; i < width; i++) {
            out.addColumn("C" + i, Types.JAVA_OBJECT, 0, 0);
        }
        try (Connection derby = DriverManager.getConnection("jdbc:default:connection")) {
            for (List<Object> table :
                    ResultRows.query(
                            derby,
                            "SELECT SCHEMANAME, TABLENAME FROM SYS.SYSTABLES T JOIN SYS.SYSSCHEMAS"
                                    + " S ON S.SCHEMAID = T.SCHEMAID WHERE TABLETYPE = 'T' AND"
                                    + " SCHEMANAME <> 'DB2CAT'")) {
                reader.read(derby, (String) table.get(0), (String) table.get(1), out);
            }
        }
        return out;
    }

    private static Set<String> names(ResultSet rows, String column) throws SQLException {
        Set<String> names = new HashSet<>();
        try (rows) {
            while (rows.next()) {
                names.add(rows.getString(column));
            }
        }
        return names;
    }
}
