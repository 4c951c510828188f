// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.h2.Driver;
import org.jspecify.annotations.Nullable;

/** One H2 connection, with the statements prepared on it. */
@Internal
public final class H2Session implements AutoCloseable {

    /** Reads the current row. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Acts on the current row. */
    interface RowConsumer {
        void accept(ResultSet row) throws SQLException;
    }

    private static final int MAX_CACHED_STATEMENTS = 2048;

    public final Connection connection;

    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private String schema = "";

    H2Session(String h2Url, boolean autoCommit) throws SQLException {
        Properties login = new Properties();
        login.setProperty("user", "sa");
        login.setProperty("password", "");
        connection = Driver.load().connect(h2Url, login);
        connection.setAutoCommit(autoCommit);
    }

    public void useSchema(String name) throws SQLException {
        if (!schema.equals(name)) {
            forgetStatements();
            connection.setSchema(name);
            schema = name;
        }
    }

    /** Returns a cached statement, which is valid until the next call. */
    public PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() == MAX_CACHED_STATEMENTS) {
                forgetStatements();
            }
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    public int[] markerTypes(ParsedSql command) throws SQLException {
        ParameterMetaData markers = prepare(command.h2Sql).getParameterMetaData();
        int[] types = new int[command.markers.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = markers.getParameterType(i + 1);
        }
        return types;
    }

    private void forgetStatements() throws SQLException {
        for (PreparedStatement statement : statements.values()) {
            statement.close();
        }
        statements.clear();
    }

    /** Runs a user's query. Its result stays readable whatever the session does next. */
    public ResultSet open(ParsedSql command, String h2Sql, @Nullable Object[] values)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(h2Sql);
        try {
            command.bind(statement, values);
            statement.closeOnCompletion();
            return statement.executeQuery();
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    void update(String sql, @Nullable Object... values) throws SQLException {
        bind(prepare(sql), values).executeUpdate();
    }

    public <T> List<T> query(RowMapper<T> mapper, String sql, Object... values)
            throws SQLException {
        List<T> result = new ArrayList<>();
        forEach(row -> result.add(mapper.map(row)), sql, values);
        return result;
    }

    void forEach(RowConsumer consumer, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, values).executeQuery()) {
            while (rows.next()) {
                consumer.accept(rows);
            }
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values)
            throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
