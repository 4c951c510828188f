// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.ColumnSql;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.ServerCheckSql;
import io.github.flinkdb2.internal.sql.SqlText;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the edge values of every type through plain and typed markers, and reads them back. */
final class TypeProbes {
    private static final String UNICODE = "aé€中😀";

    /** The length of a timestamp's text with nanoseconds, which is all that Java holds. */
    private static final int TIMESTAMP_TEXT = 29;

    private TypeProbes() {}

    static List<ServerProbe> all() {
        List<ServerProbe> probes = new ArrayList<>(ofCreatedColumns());
        probes.addAll(ofDeclaredColumns());
        return probes;
    }

    private static List<ServerProbe> ofCreatedColumns() {
        byte[] bytes = {0, -1, 32};
        return List.of(
                created("BOOLEAN", ColumnType.BOOLEAN, true, false),
                created("SMALLINT", ColumnType.SMALLINT, -32_768, 32_767),
                created("INTEGER", ColumnType.INTEGER, Integer.MIN_VALUE, Integer.MAX_VALUE),
                created("BIGINT", ColumnType.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE),
                created(
                        "DECIMAL",
                        ColumnType.decimal(31, 10),
                        new BigDecimal("-999999999999999999999.9999999999"),
                        new BigDecimal("1E-10")),
                created(
                        "DECFLOAT(34)",
                        ColumnType.DECIMAL,
                        new BigDecimal("1234567890123456789012345678.901234"),
                        new BigDecimal("-1E+300")),
                new ServerProbe(
                        "Types: NaN and the infinities in a DECFLOAT", TypeProbes::notFinite),
                created("REAL", ColumnType.REAL, 0.1f, -3.4e38f, Float.MIN_NORMAL),
                created("DOUBLE", ColumnType.DOUBLE, 0.1, -1.7e308, Double.MIN_NORMAL),
                created("VARCHAR", ColumnType.string(10), " a ", "it's \"?\"\n"),
                created("an empty string", ColumnType.string(10), ""),
                created("text outside of ASCII", ColumnType.string(10), UNICODE),
                created("CLOB", ColumnType.TEXT, "a", "long ".repeat(20_000)),
                created("VARBINARY", ColumnType.bytes(3), bytes, new byte[0]),
                created(
                        "BLOB",
                        ColumnType.BLOB,
                        bytes,
                        "long ".repeat(20_000).getBytes(StandardCharsets.UTF_8)),
                created(
                        "DATE, also before 1582",
                        ColumnType.DATE,
                        Db2Limits.FIRST_DAY,
                        LocalDate.of(1582, 10, 4),
                        LocalDate.of(1582, 10, 15),
                        Db2Limits.LAST_DAY),
                created("TIME", ColumnType.TIME, LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59)),
                new ServerProbe("Types: 24:00:00 in a TIME", TypeProbes::endOfDay),
                created(
                        "TIMESTAMP(6), also before 1582 and in daylight-saving" + " gaps",
                        ColumnType.timestamp(6),
                        timestamps()));
    }

    private static List<ServerProbe> ofDeclaredColumns() {
        byte[] bytes = {0, -1, 32};
        return List.of(
                declared("TIMESTAMP(0)", LocalDateTime.of(2024, 2, 29, 13, 45, 30)),
                declared("TIMESTAMP(12)", LocalDateTime.of(2024, 2, 29, 13, 45, 30, 123_456_789)),
                declared("DECFLOAT(16)", new BigDecimal("-1234567890.123456")),
                declared("CHAR(3)", "abc"),
                declared("VARCHAR(5 CODEUNITS32)", UNICODE),
                declared("GRAPHIC(2)", "é中"),
                declared("VARGRAPHIC(6)", UNICODE),
                declared("DBCLOB(1000)", UNICODE),
                declared("LONG VARCHAR", "abc"),
                declared("BINARY(3)", bytes),
                declared("CHAR(3) FOR BIT DATA", bytes),
                declared("VARCHAR(5) FOR BIT DATA", bytes),
                declared("XML", "<a b=\"c\">d</a>"));
    }

    /** The gaps are those of North America, of Europe, and the next one of this JVM's zone. */
    private static Object[] timestamps() {
        Set<Object> times = new LinkedHashSet<>();
        Stream.of(
                        "0001-01-01T00:00",
                        "1582-10-04T23:59:59",
                        "1582-10-15T00:00",
                        "2024-03-10T02:30",
                        "2024-03-31T02:30",
                        "9999-12-31T23:59:59.999999")
                .map(LocalDateTime::parse)
                .forEach(times::add);
        ZoneId.systemDefault().getRules().getTransitionRules().stream()
                .map(rule -> rule.createTransition(2030))
                .filter(change -> change.isGap())
                .forEach(gap -> times.add(gap.getDateTimeBefore().plusMinutes(1)));
        return times.toArray();
    }

    /** For a column as the sink creates it. */
    private static ServerProbe created(String label, ColumnType type, Object... values) {
        return new ServerProbe(
                "Types: " + label,
                scratch -> roundTrip(scratch, scratch.keyed(Column.of("V", type)), values));
    }

    /** For a column of a user's table. */
    private static ServerProbe declared(String type, Object value) {
        return new ServerProbe(
                "Types: " + type,
                scratch ->
                        roundTrip(
                                scratch,
                                scratch.declared(ColumnSql.of("V", type)),
                                new Object[] {value}));
    }

    /** Each value and NULL is inserted, merged as a new row, and merged over another value. */
    private static void roundTrip(ScratchSpace scratch, ScratchTable t, Object[] values)
            throws SQLException {
        @Nullable Object[] all = Arrays.copyOf(values, values.length + 1);
        int n = all.length;
        @Nullable Object[][] inserted = new Object[2 * n][];
        @Nullable Object[][] merged = new Object[2 * n][];
        for (int i = 0; i < n; i++) {
            inserted[i] = row(i, all[i]);
            inserted[n + i] = row(n + i, all[(i + 1) % n]);
            merged[i] = row(n + i, all[i]);
            merged[n + i] = row(2 * n + i, all[i]);
        }
        t.write(t.insert(), inserted);
        t.write(t.upsert(), merged);
        List<@Nullable Object[]> found = t.read();
        expect("the count", 3 * n, found.size());
        for (int i = 0; i < found.size(); i++) {
            expectValue(t.column(1), all[i % n], found.get(i)[1]);
        }
        for (Object value : values) {
            if (value instanceof LocalDate || value instanceof LocalDateTime) {
                String text = textOf(value);
                SqlText search = ServerCheckSql.rowsThatHold(t.name, t.column(1).type(), text);
                expect(
                        "the count of " + text + " to be",
                        3,
                        scratch.session().query(search, row -> true).size());
            }
        }
    }

    private static void endOfDay(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.keyed(Column.of("V", ColumnType.TIME));
        RowSql sql = t.sql().withEndOfDayIn(Set.of("V"));
        t.write(sql.insert(t.all()), row(1, Db2Limits.END_OF_DAY));
        t.write(sql.upsert(t.all()), row(2, Db2Limits.END_OF_DAY));
        List<@Nullable Object[]> found = t.read();
        expect("the count", 2, found.size());
        found.forEach(row -> expectValue(t.column(1), Db2Limits.END_OF_DAY, row[1]));
    }

    private static void notFinite(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.keyed(Column.of("V", ColumnType.DECIMAL));
        t.write(t.insert(), row(1, Double.NaN), row(2, Double.POSITIVE_INFINITY));
        t.write(t.upsert(), row(3, Double.NaN), row(4, Double.NEGATIVE_INFINITY));
        expect(
                "the values",
                List.of("NAN", "INFINITY", "NAN", "-INFINITY"),
                scratch.session()
                        .query(
                                ServerCheckSql.valuesAsText(t.name),
                                row -> row.getString(1).strip().toUpperCase(Locale.ROOT)));
    }

    static void expectValue(Db2Column column, @Nullable Object written, @Nullable Object read) {
        require(
                written == null || read == null
                        ? written == null && read == null
                        : isSame(written, read),
                RowValues.show(written)
                        + " came back from "
                        + column.type()
                        + " as "
                        + RowValues.show(read)
                        + ".");
    }

    private static boolean isSame(Object written, Object read) {
        if (written instanceof Number && read instanceof Number) {
            return new BigDecimal(written.toString()).compareTo(new BigDecimal(read.toString()))
                    == 0;
        } else if (written instanceof LocalDateTime) {
            String text = read.toString();
            return written.equals(
                    LocalDateTime.parse(
                            text.substring(0, Math.min(text.length(), TIMESTAMP_TEXT))
                                    .replace(' ', 'T')));
        }
        return Objects.deepEquals(
                written instanceof LocalDate ? written.toString() : written, read);
    }

    private static String textOf(Object time) {
        return time instanceof LocalDate
                ? time.toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME
                        .format((LocalDateTime) time)
                        .replace('T', ' ');
    }
}
