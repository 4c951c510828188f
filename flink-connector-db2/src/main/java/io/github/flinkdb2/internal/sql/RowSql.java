// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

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

    /**
     * @param versionColumn is -1 if the table has none
     * @param compared selects the columns that a MERGE compares, to skip a row in which none has
     *     changed. If it selects none, the row is always updated.
     */
    public RowSql(Db2Table table, int[] key, int versionColumn, IntPredicate compared) {
        this.table = table;
        this.name = table.name().sql();
        this.key = Arrays.stream(key).boxed().collect(Collectors.toList());
        this.versionColumn = versionColumn;
        this.compared = compared;
    }

    public RowStatement insert(List<Integer> present) {
        String names = join(present, ", ", Db2Column::sql);
        String markers = join(present, ", ", RowSql::marker);
        String sql = "INSERT INTO " + name + " (" + names + ") VALUES (" + markers + ")";
        return statement(sql, present);
    }

    public RowStatement delete(List<Integer> present) {
        return removal("DELETE FROM " + name, List.of(), present);
    }

    public RowStatement softDelete(List<Integer> present) {
        List<Integer> data = withoutKey(present);
        return removal(update(data), data, present);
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
            return merge(present, data);
        }
        List<Integer> assigned = data.isEmpty() ? key : data;
        RowStatement update =
                data.contains(versionColumn)
                        ? updateIfNewer(data)
                        : statement(update(assigned) + whereKey(), thenKey(assigned));
        return update.lacking(missing, statement("SELECT 1 FROM " + name + whereKey(), key));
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

    private RowStatement merge(List<Integer> present, List<Integer> data) {
        String names = join(present, ", ", Db2Column::sql);
        StringBuilder sql =
                new StringBuilder("MERGE INTO " + name)
                        .append(" AS T USING (VALUES (" + join(present, ", ", RowSql::cast) + "))")
                        .append(" AS S (" + names + ") ON ")
                        .append(join(key, " AND ", column -> "T." + assignedFromSource(column)));
        if (!data.isEmpty()) {
            sql.append(" WHEN MATCHED");
            if (data.contains(versionColumn)) {
                sql.append(" AND (" + versionIsNullOr("T.", "< S." + version()) + ")");
            }
            sql.append(onlyIfChanged(data))
                    .append(" THEN UPDATE SET " + join(data, ", ", RowSql::assignedFromSource));
        }
        sql.append(" WHEN NOT MATCHED THEN INSERT (" + names + ")")
                .append(" VALUES (" + join(present, ", ", column -> "S." + column.sql()) + ")");
        return statement(sql.toString(), present);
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
        return "UPDATE " + name + " SET " + join(assigned, ", ", RowSql::equalToMarker);
    }

    private String whereKey() {
        return " WHERE " + join(key, " AND ", RowSql::equalToMarker);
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

    private static String cast(Db2Column column) {
        Db2Type type = column.type();
        switch (type.kind()) {
            case DECFLOAT:
                // IBM's driver cannot send NaN or an infinity to a DECFLOAT marker.
                return "CAST(CAST(? AS VARCHAR(" + DECFLOAT_TEXT_LENGTH + ")) AS " + type + ")";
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
    private static String marker(Db2Column column) {
        return column.type().kind() == Db2Type.Kind.DECFLOAT ? cast(column) : "?";
    }

    private static String equalToMarker(Db2Column column) {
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

    private RowStatement statement(String sql, List<Integer> markers) {
        int[] positions = markers.stream().mapToInt(Integer::intValue).toArray();
        int[] types = markers.stream().mapToInt(i -> column(i).type().jdbcType()).toArray();
        return new RowStatement(new SqlText(sql), positions, types);
    }

    private String join(List<Integer> columns, String separator, Function<Db2Column, String> text) {
        return columns.stream().map(this::column).map(text).collect(Collectors.joining(separator));
    }
}
