// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/**
 * Builds the statements that write rows to one table. Values are always parameter markers, and
 * names are always quoted. Columns are identified by their position in the table, and {@code
 * present} lists those for which the row has a value.
 */
@Internal
public final class RowSql {
    /** The length of a sign, 34 digits, a point and an exponent. */
    private static final int DECFLOAT_TEXT_LENGTH = 42;

    private final Db2Table table;
    private final String name;
    private final List<Integer> key;
    private final int versionColumn;
    private final IntPredicate compared;
    private final Set<String> endOfDay;

    /**
     * @param versionColumn is -1 if the table has none
     * @param compared selects the columns that a MERGE compares, to skip a row in which none has
     *     changed. If it selects none, the row is always updated.
     */
    public RowSql(Db2Table table, int[] key, int versionColumn, IntPredicate compared) {
        this(
                table,
                Arrays.stream(key).boxed().collect(Collectors.toList()),
                versionColumn,
                compared,
                Set.of());
    }

    private RowSql(
            Db2Table table,
            List<Integer> key,
            int versionColumn,
            IntPredicate compared,
            Set<String> endOfDay) {
        this.table = table;
        this.name = table.name().sql();
        this.key = key;
        this.endOfDay = endOfDay;
        this.versionColumn = versionColumn;
        this.compared = compared;
    }

    /** For rows that have 24:00:00 in these TIME columns. */
    public RowSql withEndOfDayIn(Set<String> columns) {
        return new RowSql(table, key, versionColumn, compared, columns);
    }

    public RowStatement insert(List<Integer> present) {
        String names = join(present, ", ", Db2Column::sql);
        String markers = join(present, ", ", this::marker);
        String start = "INSERT INTO " + name + " (" + names + ") VALUES ";
        return orAsSet(repeatable(start, markers, "", present), sets -> sets.insert(present));
    }

    /** Rows with a LOB or XML go one in a statement, since the value outweighs the statement. */
    private RowStatement repeatable(
            String start, String markers, String end, List<Integer> present) {
        MultiRowSql form = new MultiRowSql(start, "(" + markers + ")", end);
        RowStatement one = statement(form.of(1).toString(), present);
        return present.stream().anyMatch(i -> column(i).type().isLarge())
                ? one
                : one.repeatedAs(form);
    }

    /**
     * Updates the row only if it already has the values of the {@code kept} columns. Their markers
     * take the {@link #hashOf hash} of each value in its place.
     */
    public RowStatement updateKeeping(List<Integer> present, List<Integer> kept) {
        List<Integer> data = new ArrayList<>(withoutKey(present));
        data.removeAll(kept);
        List<Integer> assigned = data.isEmpty() ? key : data;
        String where =
                whereKey()
                        + join(
                                kept,
                                "",
                                column ->
                                        " AND HASH("
                                                + column.sql()
                                                + ", 2) = CAST(? AS VARBINARY(32))");
        List<Integer> tested = new ArrayList<>(key);
        tested.addAll(kept);
        List<Integer> markers = new ArrayList<>(assigned);
        markers.addAll(tested);
        return statement(update(assigned) + where, markers)
                .checkedBy(statement("SELECT 1 FROM " + name + where, tested));
    }

    /** The SHA-256 of text or bytes, as Db2's HASH gives it in a Unicode database. */
    public static byte[] hashOf(Object value) {
        byte[] bytes =
                value instanceof String
                        ? ((String) value).getBytes(StandardCharsets.UTF_8)
                        : (byte[]) value;
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public RowStatement delete(List<Integer> present) {
        return orAsSet(
                removal("DELETE FROM " + name, List.of(), present), sets -> sets.delete(present));
    }

    public RowStatement softDelete(List<Integer> present) {
        List<Integer> data = withoutKey(present);
        return orAsSet(
                removal(update(data), data, present), sets -> sets.softDelete(present, data));
    }

    /** Uses DELETE, because TRUNCATE cannot be part of an XA transaction or be rolled back. */
    public RowStatement deleteAll() {
        return statement("DELETE FROM " + name, List.of());
    }

    public RowStatement upsert(List<Integer> present) {
        List<Integer> data = withoutKey(present);
        Set<Integer> given = Set.copyOf(present);
        // Db2 may refuse a MERGE whose INSERT lacks a required column, even for a row that exists.
        String missing =
                IntStream.range(0, table.columns().size())
                        .filter(column -> !given.contains(column))
                        .mapToObj(this::column)
                        .filter(Db2Column::isRequired)
                        .map(Db2Column::name)
                        .findFirst()
                        .orElse(null);
        if (missing == null) {
            String end =
                    ") AS S ("
                            + join(present, ", ", Db2Column::sql)
                            + ") ON "
                            + sameKey()
                            + mergeActions(present);
            RowStatement merge =
                    repeatable(
                            mergeInto() + "(VALUES ",
                            join(present, ", ", this::cast),
                            end,
                            present);
            return orAsSet(merge, sets -> sets.upsert(present));
        }
        List<Integer> assigned = data.isEmpty() ? key : data;
        RowStatement update =
                data.contains(versionColumn)
                        ? updateIfNewer(data)
                        : statement(update(assigned) + whereKey(), thenKey(assigned));
        RowStatement lookUp = statement("SELECT 1 FROM " + name + whereKey(), key);
        return orAsSet(update.lacking(missing, lookUp), sets -> sets.update(present, assigned));
    }

    private RowStatement orAsSet(RowStatement row, Function<SetSql, SetStatement> setForm) {
        return table.isOrganizedByColumn()
                ? row.sentAs(setForm.apply(new SetSql(this, table.name(), key, versionColumn)))
                : row;
    }

    /** Tests the version in SET, not WHERE, so that an update count of 0 means a missing row. */
    private RowStatement updateIfNewer(List<Integer> data) {
        List<Integer> markers = new ArrayList<>();
        data.forEach(column -> markers.addAll(List.of(versionColumn, column)));
        String ifNewer =
                " = CASE WHEN "
                        + versionIsNullOr("", "< " + marker(column(versionColumn)))
                        + " THEN ";
        Function<Db2Column, String> assignment =
                column -> column.sql() + ifNewer + cast(column) + " ELSE " + column.sql() + " END";
        String sql = "UPDATE " + name + " SET " + join(data, ", ", assignment) + whereKey();
        return statement(sql, thenKey(markers));
    }

    /** Upserts the rows of a source whose name is S. */
    String mergeFrom(String source, List<Integer> present) {
        return mergeOnKey(source) + mergeActions(present);
    }

    private String mergeActions(List<Integer> present) {
        List<Integer> data = withoutKey(present);
        StringBuilder sql = new StringBuilder();
        if (!data.isEmpty()) {
            sql.append(" WHEN MATCHED")
                    .append(data.contains(versionColumn) ? andVersion("<") : "")
                    .append(onlyIfChanged(data))
                    .append(thenUpdate(data));
        }
        return sql.append(
                        " WHEN NOT MATCHED THEN INSERT ("
                                + join(present, ", ", Db2Column::sql)
                                + ")")
                .append(" VALUES (" + join(present, ", ", column -> "S." + column.sql()) + ")")
                .toString();
    }

    String mergeOnKey(String source) {
        return mergeInto() + source + " ON " + sameKey();
    }

    private String mergeInto() {
        return "MERGE INTO " + name + " AS T USING ";
    }

    String sameKey() {
        return join(key, " AND ", column -> "T." + assignedFromSource(column));
    }

    /** Tests the version in the table against the source's, with an operator such as "<". */
    String andVersion(String operator) {
        return " AND (" + versionIsNullOr("T.", operator + " S." + version()) + ")";
    }

    String thenUpdate(List<Integer> assigned) {
        return " THEN UPDATE SET " + join(assigned, ", ", RowSql::assignedFromSource);
    }

    /** Db2 cannot compare LOBs or XML, so a row that has one always counts as changed. */
    private String onlyIfChanged(List<Integer> data) {
        List<Integer> columns = data.stream().filter(compared::test).collect(Collectors.toList());
        boolean hasLarge = columns.stream().anyMatch(i -> column(i).type().isLarge());
        return columns.isEmpty() || hasLarge
                ? ""
                : " AND (" + join(columns, " OR ", RowSql::differs) + ")";
    }

    /** Strings that differ only in trailing blanks compare as equal, so lengths count too. */
    private static String differs(Db2Column column) {
        String sql = column.sql();
        String lengths = " OR LENGTH(T." + sql + ") <> LENGTH(S." + sql + ")";
        String distinct = "T." + sql + " IS DISTINCT FROM S." + sql;
        return column.type().isVarying() ? distinct + lengths : distinct;
    }

    /** Builds a hard or soft delete. If it has a version, it skips a row with a higher one. */
    private RowStatement removal(String start, List<Integer> assigned, List<Integer> present) {
        String sql = start + whereKey();
        List<Integer> markers = thenKey(assigned);
        if (withoutKey(present).contains(versionColumn)) {
            sql += " AND (" + versionIsNullOr("", "<= " + marker(column(versionColumn))) + ")";
            markers.add(versionColumn);
        }
        return statement(sql, markers);
    }

    private String update(List<Integer> assigned) {
        return "UPDATE " + name + " SET " + join(assigned, ", ", this::equalToMarker);
    }

    private String whereKey() {
        return " WHERE " + join(key, " AND ", this::equalToMarker);
    }

    private String versionIsNullOr(String qualifier, String test) {
        return qualifier + version() + " IS NULL OR " + qualifier + version() + " " + test;
    }

    private String version() {
        return column(versionColumn).sql();
    }

    private Db2Column column(int position) {
        return table.columns().get(position);
    }

    String cast(Db2Column column) {
        Db2Type type = column.type();
        switch (type.kind()) {
            case DECFLOAT:
                // IBM's driver cannot send NaN or an infinity to a DECFLOAT marker.
                return "CAST(CAST(? AS VARCHAR(" + DECFLOAT_TEXT_LENGTH + ")) AS " + type + ")";
            case TIME:
                // IBM's driver turns 24:00:00 into 00:00:00 for a TIME marker, even as a string.
                return endOfDay.contains(column.name())
                        ? "CAST(CAST(? AS VARCHAR(8)) AS TIME)"
                        : castTo(type);
            case LONG_VARCHAR:
                // CAST does not know the LONG types.
                return castTo(type.with(Db2Type.Kind.VARCHAR, Db2Limits.MAX_VARCHAR_BYTES));
            case LONG_VARGRAPHIC:
                return castTo(type.with(Db2Type.Kind.VARGRAPHIC, Db2Limits.MAX_VARCHAR_BYTES / 2));
            default:
                return castTo(type);
        }
    }

    private static String castTo(Db2Type type) {
        return "CAST(? AS " + type + ")";
    }

    /** For a place where Db2 takes the marker's type from the column. */
    private String marker(Db2Column column) {
        boolean asText =
                column.type().kind() == Db2Type.Kind.DECFLOAT || endOfDay.contains(column.name());
        return asText ? cast(column) : "?";
    }

    private int markerType(Db2Column column) {
        return endOfDay.contains(column.name()) ? Types.VARCHAR : column.type().jdbcType();
    }

    private String equalToMarker(Db2Column column) {
        return column.sql() + " = " + marker(column);
    }

    private static String assignedFromSource(Db2Column column) {
        return column.sql() + " = S." + column.sql();
    }

    private List<Integer> withoutKey(List<Integer> columns) {
        return columns.stream().filter(each -> !key.contains(each)).collect(Collectors.toList());
    }

    private List<Integer> thenKey(List<Integer> columns) {
        List<Integer> markers = new ArrayList<>(columns);
        markers.addAll(key);
        return markers;
    }

    RowStatement statement(String sql, List<Integer> markers) {
        int[] positions = markers.stream().mapToInt(Integer::intValue).toArray();
        int[] types = markers.stream().mapToInt(i -> markerType(column(i))).toArray();
        return new RowStatement(new SqlText(sql), positions, types);
    }

    String join(List<Integer> columns, String separator, Function<Db2Column, String> text) {
        return columns.stream().map(this::column).map(text).collect(Collectors.joining(separator));
    }
}
