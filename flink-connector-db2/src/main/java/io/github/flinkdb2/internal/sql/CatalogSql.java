// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.internal.sql.Db2Column.Filling;
import io.github.flinkdb2.internal.sql.Db2ForeignKey.DeleteRule;
import io.github.flinkdb2.internal.sql.Db2Type.Kind;
import io.github.flinkdb2.internal.sql.Db2Type.Units;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/**
 * The queries of Db2's catalog views, and the meaning of their rows. JDBC's metadata is not used,
 * because it does not tell the units of string lengths.
 */
@Internal
public final class CatalogSql {
    public static final SqlText CURRENT_SCHEMA =
            new SqlText("SELECT CURRENT SCHEMA FROM SYSIBM.SYSDUMMY1");

    /** Selects the table spaces for user data, smallest page size first. */
    public static final SqlText TABLE_SPACES =
            new SqlText(
                    "SELECT TBSPACE, PAGESIZE FROM SYSCAT.TABLESPACES WHERE DATATYPE IN ('A', 'L')"
                            + " ORDER BY PAGESIZE, TBSPACEID");

    private static final String OF_TABLE = " WHERE TABSCHEMA = ? AND TABNAME = ?";

    /** Leaves out the indexes that Db2 keeps for XML, column-organized tables and their like. */
    private static final String NOT_INTERNAL =
            " AND I.INDEXTYPE NOT IN ('XPTH', 'XRGN', 'XVIP', 'CPMA', 'MDST')";

    private static final int UTF8_CODE_PAGE = 1208;
    private static final int UTF16_CODE_PAGE = 1200;
    private static final Map<String, DeleteRule> DELETE_RULES =
            Map.of("C", DeleteRule.CASCADE, "N", DeleteRule.SET_NULL);

    private CatalogSql() {}

    /** Selects one row for {@link #readTraits}, if the table exists. */
    public static SqlText traits(TableName table) {
        return about(
                table,
                "SELECT REMARKS, PARENTS, CHILDREN, SELFREFS, TABLEORG, TEMPORALTYPE FROM"
                        + " SYSCAT.TABLES"
                        + OF_TABLE);
    }

    /** The type is "A" for an alias. */
    public static SqlText tableType(TableName table) {
        return about(table, "SELECT TYPE FROM SYSCAT.TABLES" + OF_TABLE);
    }

    /** Selects the rows for {@link #readColumn}. */
    public static SqlText columns(TableName table) {
        return about(
                table,
                "SELECT COLNAME, TYPENAME, LENGTH, SCALE, TYPESTRINGUNITS, STRINGUNITSLENGTH,"
                    + " CODEPAGE, NULLS, DEFAULT, KEYSEQ, GENERATED, IDENTITY FROM SYSCAT.COLUMNS"
                        + OF_TABLE
                        + " ORDER BY COLNO");
    }

    /** Selects one row for each column of each unique index. */
    public static SqlText uniqueIndexes(TableName table) {
        return about(
                table,
                "SELECT I.INDNAME, C.COLNAME FROM SYSCAT.INDEXES I JOIN SYSCAT.INDEXCOLUSE C ON"
                    + " C.INDSCHEMA = I.INDSCHEMA AND C.INDNAME = I.INDNAME WHERE I.TABSCHEMA = ?"
                    + " AND I.TABNAME = ? AND I.UNIQUERULE <> 'D' AND C.COLORDER <> 'I'"
                        + NOT_INTERNAL);
    }

    /** Selects the rows for {@link #readForeignKey}: one for each column of each key. */
    public static SqlText foreignKeys(TableName child) {
        return about(
                child,
                "SELECT R.CONSTNAME, C.COLNAME, R.REFTABSCHEMA, R.REFTABNAME, P.COLNAME,"
                        + " R.DELETERULE, T.ENFORCED FROM SYSCAT.REFERENCES R"
                        + " JOIN SYSCAT.TABCONST T ON T.TABSCHEMA = R.TABSCHEMA"
                        + " AND T.TABNAME = R.TABNAME AND T.CONSTNAME = R.CONSTNAME"
                        + " JOIN SYSCAT.KEYCOLUSE C ON C.TABSCHEMA = R.TABSCHEMA"
                        + " AND C.TABNAME = R.TABNAME AND C.CONSTNAME = R.CONSTNAME"
                        + " JOIN SYSCAT.KEYCOLUSE P ON P.TABSCHEMA = R.REFTABSCHEMA"
                        + " AND P.TABNAME = R.REFTABNAME AND P.CONSTNAME = R.REFKEYNAME"
                        + " AND P.COLSEQ = C.COLSEQ WHERE R.TABSCHEMA = ? AND R.TABNAME = ?"
                        + " ORDER BY R.CONSTNAME, C.COLSEQ");
    }

    /** Selects the rows for {@link #readUniqueKey}: one for each column of each index. */
    public static SqlText uniqueKeys(TableName table) {
        return about(
                table,
                "SELECT I.INDSCHEMA, I.INDNAME, C.COLNAME, I.NULLKEYS, (SELECT MIN(T.CONSTNAME)"
                        + " FROM SYSCAT.CONSTDEP D JOIN SYSCAT.TABCONST T"
                        + " ON T.TABSCHEMA = D.TABSCHEMA AND T.TABNAME = D.TABNAME"
                        + " AND T.CONSTNAME = D.CONSTNAME WHERE T.TYPE = 'U' AND D.BTYPE = 'I'"
                        + " AND D.BSCHEMA = I.INDSCHEMA AND D.BNAME = I.INDNAME)"
                        + " FROM SYSCAT.INDEXES I JOIN SYSCAT.INDEXCOLUSE C"
                        + " ON C.INDSCHEMA = I.INDSCHEMA AND C.INDNAME = I.INDNAME"
                        + " WHERE I.TABSCHEMA = ? AND I.TABNAME = ? AND I.UNIQUERULE = 'U'"
                        + " AND C.COLORDER <> 'I'"
                        + NOT_INTERNAL
                        + " ORDER BY I.INDSCHEMA, I.INDNAME, C.COLSEQ");
    }

    /** Selects "Y" for each partition of the table that needs a REORG. */
    public static SqlText reorgPending(TableName table) {
        return about(
                table,
                "SELECT REORG_PENDING FROM TABLE(SYSPROC.ADMIN_GET_TAB_INFO(CAST(? AS"
                        + " VARCHAR(128)), CAST(? AS VARCHAR(128)))) AS T");
    }

    private static SqlText about(TableName table, String query) {
        return new SqlText(query, table.schema(), table.name());
    }

    public static Set<Db2Table.Trait> readTraits(ResultSet row) throws SQLException {
        Set<Db2Table.Trait> traits = EnumSet.noneOf(Db2Table.Trait.class);
        if (DdlSql.CREATED_BY_SINK.equals(row.getString(1))) {
            traits.add(Db2Table.Trait.CREATED_BY_SINK);
        }
        if (row.getInt(2) > 0 || row.getInt(3) > 0 || row.getInt(4) > 0) {
            traits.add(Db2Table.Trait.HAS_FOREIGN_KEYS);
        }
        if ("C".equals(row.getString(5))) {
            traits.add(Db2Table.Trait.ORGANIZED_BY_COLUMN);
        }
        if ("S".equals(row.getString(6)) || "B".equals(row.getString(6))) {
            traits.add(Db2Table.Trait.KEEPS_HISTORY);
        }
        return traits;
    }

    /** Reads a column. A primary key column is also added to {@code key}, by its key position. */
    public static Db2Column readColumn(ResultSet row, Map<Integer, String> key)
            throws SQLException {
        String name = row.getString(1);
        Db2Type type = readType(row);
        boolean nullable = "Y".equals(row.getString(8));
        Filling filling = row.getString(9) == null ? Filling.NONE : Filling.DEFAULT;
        int keyPosition = row.getInt(10);
        if (keyPosition > 0) {
            key.put(keyPosition, name);
        }
        String generated = row.getString(11);
        boolean identity = "Y".equals(row.getString(12));
        if ("A".equals(generated)) {
            filling = identity ? Filling.IDENTITY_ALWAYS : Filling.GENERATED_ALWAYS;
        } else if ("D".equals(generated)) {
            filling = identity ? Filling.IDENTITY_BY_DEFAULT : Filling.GENERATED_BY_DEFAULT;
        }
        return new Db2Column(name, type, nullable, filling);
    }

    /** Adds the row's column to its key in {@code keys}, and returns the key as read so far. */
    public static Db2ForeignKey readForeignKey(
            ResultSet row, TableName child, Map<String, Db2ForeignKey> keys) throws SQLException {
        String name = row.getString(1);
        Db2ForeignKey before = keys.get(name);
        List<String> columns =
                append(before == null ? List.of() : before.columns(), row.getString(2));
        TableName parent = new TableName(row.getString(3), row.getString(4));
        List<String> parentColumns =
                append(before == null ? List.of() : before.parentColumns(), row.getString(5));
        DeleteRule rule = DELETE_RULES.getOrDefault(row.getString(6), DeleteRule.REFUSE);
        boolean enforced = "Y".equals(row.getString(7));
        Db2ForeignKey key =
                new Db2ForeignKey(name, child, columns, parent, parentColumns, rule, enforced);
        keys.put(name, key);
        return key;
    }

    /** Adds the row's column to its key in {@code keys}, and returns the key as read so far. */
    public static Db2UniqueKey readUniqueKey(
            ResultSet row, TableName table, Map<TableName, Db2UniqueKey> keys) throws SQLException {
        TableName index = new TableName(row.getString(1), row.getString(2));
        Db2UniqueKey before = keys.get(index);
        List<String> columns =
                append(before == null ? List.of() : before.columns(), row.getString(3));
        boolean excludesNullKeys = "N".equals(row.getString(4));
        Db2UniqueKey key =
                new Db2UniqueKey(table, index, row.getString(5), columns, excludesNullKeys);
        keys.put(index, key);
        return key;
    }

    private static List<String> append(List<String> columns, String column) {
        List<String> longer = new ArrayList<>(columns);
        longer.add(column);
        return longer;
    }

    private static Db2Type readType(ResultSet row) throws SQLException {
        String kindName = row.getString(2).strip().replace(' ', '_');
        int length = row.getInt(3);
        int scale = row.getInt(4);
        String units = row.getString(5);
        int lengthInUnits = row.getInt(6);
        int codePage = row.getInt(7);
        Kind kind =
                Arrays.stream(Kind.values())
                        .filter(each -> each.name().equals(kindName))
                        .findAny()
                        .orElse(Kind.OTHER);
        if (units != null && units.strip().equals(Units.CODEUNITS32.name())) {
            return new Db2Type(kind, lengthInUnits, 0, Units.CODEUNITS32);
        }
        switch (kind) {
            case DECFLOAT:
                return Db2Type.of(kind, length == 8 ? 16 : 34, 0);
            case CHARACTER:
            case VARCHAR:
            case LONG_VARCHAR:
            case CLOB:
                if (codePage == 0 || codePage == UTF8_CODE_PAGE) {
                    return new Db2Type(kind, length, 0, codePage == 0 ? Units.BYTES : Units.OCTETS);
                }
                return new Db2Type(kind, length, 0, Units.CODE_PAGE_OCTETS).inCodePage(codePage);
            case GRAPHIC:
            case VARGRAPHIC:
            case LONG_VARGRAPHIC:
            case DBCLOB:
                Db2Type graphic = new Db2Type(kind, length, 0, Units.CODEUNITS16);
                return codePage == UTF16_CODE_PAGE ? graphic : graphic.inCodePage(codePage);
            case BINARY:
            case VARBINARY:
            case BLOB:
                return new Db2Type(kind, length, 0, Units.BYTES);
            default:
                return Db2Type.of(kind, length, scale);
        }
    }
}
