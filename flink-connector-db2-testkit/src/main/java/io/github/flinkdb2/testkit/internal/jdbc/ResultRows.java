// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.sql.EndOfDay;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads a result into plain values that tests can compare, the same from any driver. */
@Internal
public final class ResultRows {

    private ResultRows() {}

    /**
     * All rows, with LOBs as {@code String} or {@code byte[]}, and dates and times as {@code
     * java.time} values.
     */
    public static List<List<Object>> query(Connection connection, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData columns = result.getMetaData();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    boolean isDecfloat = columns.getColumnTypeName(i).equals("DECFLOAT");
                    int type = columns.getColumnType(i);
                    row.add(isDecfloat ? decfloat(result.getString(i)) : value(result, i, type));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static @Nullable Object decfloat(@Nullable String text) {
        if (text == null) {
            return null;
        }
        return text.endsWith("NaN") || text.endsWith("Infinity")
                ? Double.valueOf(text)
                : new BigDecimal(text);
    }

    private static @Nullable Object value(ResultSet result, int column, int type)
            throws SQLException {
        switch (type) {
            case Types.CLOB:
            case Types.SQLXML:
                return result.getString(column);
            case Types.BLOB:
                return result.getBytes(column);
            case Types.DATE:
                return local(result.getDate(column, utc()), LocalDateTime::toLocalDate);
            case Types.TIME:
                return EndOfDay.IN_H2.equals(result.getString(column))
                        ? EndOfDay.IN_DB2
                        : local(result.getTime(column, utc()), LocalDateTime::toLocalTime);
            case Types.TIMESTAMP:
                Timestamp timestamp = result.getTimestamp(column, utc());
                return local(timestamp, time -> time.withNano(timestamp.getNanos()));
            default:
                return result.getObject(column);
        }
    }

    private static @Nullable Object local(
            java.util.@Nullable Date value, Function<LocalDateTime, Object> part) {
        if (value == null) {
            return null;
        }
        Instant instant = Instant.ofEpochMilli(value.getTime());
        return part.apply(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }

    /**
     * A calendar with no daylight saving and no Julian years, in which every stored value exists.
     */
    private static Calendar utc() {
        return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }
}
