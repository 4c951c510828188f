// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import io.github.flinkdb2.testkit.internal.engine.SqlExecution;
import io.github.flinkdb2.testkit.internal.sql.BatchFailure;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import org.h2.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The supported part of {@link PreparedStatement}. It keeps the parameter values itself, since each
 * XA transaction has its own H2 session.
 */
final class PreparedHandle extends StatementHandle {

    private static final Object UNSET = new Object();

    private final String sql;
    private final @Nullable Object[] values;
    private List<@Nullable Object[]> rows = new ArrayList<>();
    private @Nullable ParsedSql command;

    PreparedHandle(ConnectionHandle connection, String sql) {
        super(connection);
        this.sql = sql;
        this.values = new Object[SqlTokens.of(sql).count("?")];
        Arrays.fill(values, UNSET);
    }

    private ParsedSql command() throws SQLException {
        if (command == null) {
            command = parse(sql);
        }
        return command;
    }

    private @Nullable Object[] row() throws SQLException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == UNSET) {
                throw SqlCode.BAD_ARGUMENT.error("parameter " + (i + 1) + " is not set");
            }
        }
        return values.clone();
    }

    private void set(int index, @Nullable Object value) throws SQLException {
        int offset = ParameterHandle.offsetOf(index, values.length);
        if (isNotFinite(value) && isDecfloat(offset)) {
            // IBM's driver sends a DECFLOAT by way of BigDecimal.
            throw new NumberFormatException(String.valueOf(value));
        }
        values[offset] = value;
    }

    private static boolean isNotFinite(@Nullable Object value) {
        return value instanceof Double || value instanceof Float
                ? !Double.isFinite(((Number) value).doubleValue())
                : "NaN".equals(value) || "Infinity".equals(value) || "-Infinity".equals(value);
    }

    private boolean isDecfloat(int offset) throws SQLException {
        SqlDataType type = command().markers.get(offset);
        return type != null && type.kind == SqlTypeKind.DECFLOAT;
    }

    public boolean execute() throws SQLException {
        return run(command(), row());
    }

    public ResultSet executeQuery() throws SQLException {
        return query(command(), row());
    }

    public int executeUpdate() throws SQLException {
        return update(command(), row());
    }

    public void addBatch() throws SQLException {
        rows.add(row());
    }

    @Override
    public void clearBatch() {
        rows = new ArrayList<>();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        List<@Nullable Object[]> batch = rows;
        clearBatch();
        beforeExecution();
        if (batch.isEmpty()) {
            return new int[0];
        }
        try {
            SqlExecution execution = new SqlExecution(link, command());
            return link.call(CallType.WRITE, List.of(sql), () -> execution.batch(batch));
        } catch (BatchFailure e) {
            throw e;
        } catch (SQLException e) {
            throw BatchFailure.ofAll(batch.size(), e);
        }
    }

    public ParameterMetaData getParameterMetaData() throws SQLException {
        connection.checkOpen();
        SqlExecution execution = new SqlExecution(link, command());
        int[] types = link.call(null, List.of(), execution::describe);
        return PartialProxy.of(ParameterMetaData.class, new ParameterHandle(types), null);
    }

    public void clearParameters() {
        Arrays.fill(values, UNSET);
    }

    public void setNull(int index, int type) throws SQLException {
        set(index, null);
    }

    public void setBoolean(int index, boolean value) throws SQLException {
        set(index, value);
    }

    public void setByte(int index, byte value) throws SQLException {
        set(index, value);
    }

    public void setShort(int index, short value) throws SQLException {
        set(index, value);
    }

    public void setInt(int index, int value) throws SQLException {
        set(index, value);
    }

    public void setLong(int index, long value) throws SQLException {
        set(index, value);
    }

    public void setFloat(int index, float value) throws SQLException {
        set(index, value);
    }

    public void setDouble(int index, double value) throws SQLException {
        set(index, value);
    }

    public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        set(index, value);
    }

    public void setString(int index, @Nullable String value) throws SQLException {
        set(index, value);
    }

    public void setBytes(int index, byte @Nullable [] value) throws SQLException {
        set(index, value == null ? null : value.clone());
    }

    public void setDate(int index, @Nullable Date value) throws SQLException {
        setDate(index, value, new GregorianCalendar());
    }

    public void setDate(int index, @Nullable Date value, Calendar calendar) throws SQLException {
        set(index, value == null ? null : CalendarFields.fields(value, 0, calendar).toLocalDate());
    }

    public void setTime(int index, @Nullable Time value) throws SQLException {
        setTime(index, value, new GregorianCalendar());
    }

    public void setTime(int index, @Nullable Time value, Calendar calendar) throws SQLException {
        set(index, value == null ? null : CalendarFields.fields(value, 0, calendar).toLocalTime());
    }

    public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setTimestamp(index, value, new GregorianCalendar());
    }

    public void setTimestamp(int index, @Nullable Timestamp value, Calendar calendar)
            throws SQLException {
        set(index, value == null ? null : CalendarFields.fields(value, value.getNanos(), calendar));
    }

    public void setCharacterStream(int index, Reader value) throws SQLException {
        setCharacterStream(index, value, -1);
    }

    public void setCharacterStream(int index, Reader value, int length) throws SQLException {
        try {
            set(index, IOUtils.readStringAndClose(value, length));
        } catch (IOException e) {
            throw SqlCode.BAD_ARGUMENT.error(e.toString());
        }
    }

    public void setBinaryStream(int index, InputStream value) throws SQLException {
        setBinaryStream(index, value, Integer.MAX_VALUE);
    }

    public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
        try {
            set(index, value.readNBytes(length));
        } catch (IOException e) {
            throw SqlCode.BAD_ARGUMENT.error(e.toString());
        }
    }

    public void setObject(int index, @Nullable Object value) throws SQLException {
        if (value instanceof Timestamp) {
            setTimestamp(index, (Timestamp) value);
        } else if (value instanceof Date) {
            setDate(index, (Date) value);
        } else if (value instanceof Time) {
            setTime(index, (Time) value);
        } else {
            set(index, value);
        }
    }

    public void setObject(int index, @Nullable Object value, int type) throws SQLException {
        setObject(index, value);
    }
}
