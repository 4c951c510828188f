// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Column.Filling;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.Db2Type.Kind;
import io.github.flinkdb2.internal.sql.Db2Type.Units;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads Db2's catalog views. JDBC's metadata would not tell the units of string lengths. */
@Internal
public final class CatalogReader {
    private static final String TABLE =
            "SELECT REMARKS, PARENTS, CHILDREN, SELFREFS FROM SYSCAT.TABLES WHERE TABSCHEMA = ? AND"
                    + " TABNAME = ?";
    private static final String TABLE_TYPE =
            "SELECT TYPE FROM SYSCAT.TABLES WHERE TABSCHEMA = ? AND TABNAME = ?";
    private static final String COLUMNS =
            "SELECT COLNAME, TYPENAME, LENGTH, SCALE, TYPESTRINGUNITS, STRINGUNITSLENGTH, CODEPAGE,"
                + " NULLS, DEFAULT, KEYSEQ, GENERATED FROM SYSCAT.COLUMNS WHERE TABSCHEMA = ? AND"
                + " TABNAME = ? ORDER BY COLNO";
    private static final String UNIQUE_INDEXES =
            "SELECT I.INDNAME, C.COLNAME FROM SYSCAT.INDEXES I JOIN SYSCAT.INDEXCOLUSE C ON"
                + " C.INDSCHEMA = I.INDSCHEMA AND C.INDNAME = I.INDNAME WHERE I.TABSCHEMA = ? AND"
                + " I.TABNAME = ? AND I.UNIQUERULE <> 'D' AND C.COLORDER <> 'I'";
    private static final String TABLE_SPACES =
            "SELECT TBSPACE, PAGESIZE FROM SYSCAT.TABLESPACES WHERE DATATYPE IN ('A', 'L') ORDER BY"
                    + " PAGESIZE, TBSPACEID";
    private static final String REORG_PENDING =
            "SELECT REORG_PENDING FROM TABLE(SYSPROC.ADMIN_GET_TAB_INFO(CAST(? AS VARCHAR(128)),"
                    + " CAST(? AS VARCHAR(128)))) AS T";
    private static final int UTF8_CODE_PAGE = 1208;

    private final Db2Connection database;
    private @Nullable String currentSchema;

    public CatalogReader(Db2Connection database) {
        this.database = database;
    }

    /** The schema of a table whose name gives none. */
    public String currentSchema() {
        if (currentSchema == null) {
            currentSchema =
                    database.call(
                            "Reading the current schema",
                            session ->
                                    session.query(
                                                    "SELECT CURRENT SCHEMA FROM SYSIBM.SYSDUMMY1",
                                                    row -> row.getString(1).stripTrailing())
                                            .get(0));
        }
        return currentSchema;
    }

    public Optional<Db2Table> read(TableName name) {
        return database.call("Reading the catalog for " + name, session -> read(session, name));
    }

    /** The page size of each table space for user data, smallest first. */
    public Map<String, Integer> pageSizes() {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        database.call(
                        "Reading the table spaces",
                        session ->
                                session.query(
                                        TABLE_SPACES,
                                        row ->
                                                Map.entry(
                                                        row.getString(1).stripTrailing(),
                                                        row.getInt(2))))
                .forEach(space -> sizes.put(space.getKey(), space.getValue()));
        sizes.keySet().removeIf(space -> space.startsWith("SYS"));
        return sizes;
    }

    public boolean isReorgPending(TableName name) {
        return database.call(
                "Reading the state of " + name,
                session -> {
                    try {
                        return session.query(
                                        REORG_PENDING,
                                        row -> row.getString(1),
                                        name.schema(),
                                        name.name())
                                .contains("Y");
                    } catch (SQLException e) {
                        // A user who may not ask can still write; Db2 then names the state if it
                        // matters.
                        if (SqlFailure.of(e).hasCode(-551)) {
                            return false;
                        }
                        throw e;
                    }
                });
    }

    private static Optional<Db2Table> read(Db2Session session, TableName name) throws SQLException {
        List<Map.Entry<Boolean, Boolean>> ownedAndTied =
                session.query(
                        TABLE,
                        row ->
                                Map.entry(
                                        Db2Table.CREATED_BY_SINK.equals(row.getString(1)),
                                        row.getInt(2) > 0
                                                || row.getInt(3) > 0
                                                || row.getInt(4) > 0),
                        name.schema(),
                        name.name());
        if (ownedAndTied.isEmpty()) {
            return Optional.empty();
        }
        Map<Integer, String> key = new TreeMap<>();
        List<Db2Column> columns =
                session.query(COLUMNS, row -> readColumn(row, key), name.schema(), name.name());
        if (columns.isEmpty()) {
            refuseAlias(session, name);
            return Optional.empty(); // It was dropped between the two queries.
        }
        Map<String, Set<String>> indexes = new HashMap<>();
        for (Map.Entry<String, String> part :
                session.query(
                        UNIQUE_INDEXES,
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        name.schema(),
                        name.name())) {
            indexes.computeIfAbsent(part.getKey(), index -> new HashSet<>()).add(part.getValue());
        }
        return Optional.of(
                new Db2Table(
                        name,
                        columns,
                        List.copyOf(key.values()),
                        List.copyOf(indexes.values()),
                        ownedAndTied.get(0).getValue(),
                        ownedAndTied.get(0).getKey()));
    }

    /** The catalog lists no columns for an alias, so they would all seem to be missing. */
    private static void refuseAlias(Db2Session session, TableName name) throws SQLException {
        if (session.query(TABLE_TYPE, row -> row.getString(1), name.schema(), name.name())
                .contains("A")) {
            throw new BadInputException(
                    name + " is an alias. Give the name of the table that it stands for.");
        }
    }

    private static Db2Column readColumn(ResultSet row, Map<Integer, String> key)
            throws SQLException {
        String name = row.getString(1);
        Db2Type type =
                typeOf(
                        row.getString(2).strip(),
                        row.getInt(3),
                        row.getInt(4),
                        row.getString(5),
                        row.getInt(6),
                        row.getInt(7));
        boolean nullable = "Y".equals(row.getString(8));
        Filling filling = row.getString(9) == null ? Filling.NONE : Filling.DEFAULT;
        int keyPosition = row.getInt(10);
        if (keyPosition > 0) {
            key.put(keyPosition, name);
        }
        String generated = row.getString(11);
        if ("A".equals(generated)) {
            filling = Filling.GENERATED_ALWAYS;
        } else if ("D".equals(generated)) {
            filling = Filling.GENERATED_BY_DEFAULT;
        }
        return new Db2Column(name, type, nullable, filling);
    }

    private static Db2Type typeOf(
            String typeName,
            int length,
            int scale,
            @Nullable String units,
            int lengthInUnits,
            int codePage) {
        Kind kind =
                Arrays.stream(Kind.values())
                        .filter(each -> each.name().equals(typeName.replace(' ', '_')))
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
                Units text = codePage == UTF8_CODE_PAGE ? Units.OCTETS : Units.CODE_PAGE_OCTETS;
                return new Db2Type(kind, length, 0, codePage == 0 ? Units.BYTES : text);
            case GRAPHIC:
            case VARGRAPHIC:
            case LONG_VARGRAPHIC:
            case DBCLOB:
                return new Db2Type(kind, length, 0, Units.CODEUNITS16);
            case BINARY:
            case VARBINARY:
            case BLOB:
                return new Db2Type(kind, length, 0, Units.BYTES);
            default:
                return Db2Type.of(kind, length, scale);
        }
    }
}
