// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.verify;

import io.github.flinkdb2.internal.sql.Db2Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads a value from Db2 without passing it through the JVM's time zone. */
@Internal
public final class Db2Values {

    public static @Nullable Object read(ResultSet row, int index, Db2Type type)
            throws SQLException {
        if (type.isBinary()) {
            return row.getBytes(index);
        }
        switch (type.kind()) {
            case BOOLEAN:
            case SMALLINT:
            case INTEGER:
            case BIGINT:
            case DECIMAL:
            case DECFLOAT:
            case REAL:
            case DOUBLE:
                return row.getObject(index);
            case TIME:
                java.sql.Time time = row.getTime(index);
                return time == null ? null : time.toLocalTime();
            default:
                return row.getString(index);
        }
    }

    private Db2Values() {}
}
