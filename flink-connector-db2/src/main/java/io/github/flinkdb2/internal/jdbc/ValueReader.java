// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads values from Db2 without passing them through the JVM's time zone. */
@Internal
public final class ValueReader {
    private ValueReader() {}

    public static @Nullable Object[] readRow(ResultSet row, List<Db2Column> columns)
            throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(row, i + 1, columns.get(i).type());
        }
        return values;
    }

    private static @Nullable Object read(ResultSet row, int index, Db2Type type)
            throws SQLException {
        if (type.isBinary()) {
            return row.getBytes(index);
        } else if (type.kind() == Db2Type.Kind.DECFLOAT) {
            // As an object it would be a BigDecimal, which cannot hold NaN or an infinity.
            String text = row.getString(index);
            return text == null ? null : NumberFitting.parse(text.endsWith("NaN") ? "NaN" : text);
        } else if (type.isNumber() || type.kind() == Db2Type.Kind.BOOLEAN) {
            return row.getObject(index);
        } else if (type.kind() == Db2Type.Kind.TIME) {
            Time time = row.getTime(index);
            return time == null ? null : time.toLocalTime();
        }
        return row.getString(index);
    }
}
