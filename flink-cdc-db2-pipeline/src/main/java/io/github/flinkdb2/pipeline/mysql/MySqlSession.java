// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.mysql.MySqlConnection;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.debezium.relational.history.TableChanges.TableChange;
import io.debezium.relational.history.TableChanges.TableChangeType;
import io.debezium.schema.SchemaChangeEvent;
import io.github.flinkdb2.error.BadInputException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.schema.MySqlSchema;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.util.function.ThrowingConsumer;

/** One connection to MySQL, in UTC, for one thread. It only reads. */
final class MySqlSession implements AutoCloseable {
    private static final int NO_SUCH_DATABASE = 1049;
    private static final int NO_SUCH_TABLE = 1146;
    private static final Pattern NEXT_ID = Pattern.compile(" AUTO_INCREMENT=\\d+");

    private final MySqlSettings settings;
    private final MySqlSourceConfig config;
    private final MySqlConnection jdbc;

    MySqlSession(MySqlSettings settings) throws SQLException {
        this.settings = settings;
        this.config = settings.config();
        this.jdbc = DebeziumUtils.createMySqlConnection(config);
        jdbc.connect();
        // Modes such as ANSI_QUOTES and PAD_CHAR_TO_FULL_LENGTH would change what is read.
        jdbc.execute("SET sql_mode = '', sql_quote_show_create = 1");
    }

    Connection connection() throws SQLException {
        return jdbc.connection();
    }

    BinlogOffset position() {
        return DebeziumUtils.currentBinlogOffset(jdbc);
    }

    /** Runs a query, and gives each row as text. */
    List<List<String>> query(String sql, Object... parameters) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        scan(
                sql,
                List.of(parameters),
                result -> {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(Objects.toString(result.getString(i), ""));
                    }
                    rows.add(row);
                });
        return rows;
    }

    /** The tables that the patterns select, with or without a key. */
    List<TableId> tables() throws SQLException {
        return selectedTables(
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE ="
                        + " 'BASE TABLE' ORDER BY 1, 2");
    }

    /** Runs a query for database and table names, and keeps the tables that the patterns select. */
    List<TableId> selectedTables(String sql) throws SQLException {
        return query(sql).stream()
                .map(row -> new TableId(row.get(0), null, row.get(1)))
                .filter(config.getTableFilter())
                .collect(Collectors.toList());
    }

    /** Returns the table's CREATE statement, whose text changes only when the shape does. */
    Optional<String> definition(TableId table) throws SQLException {
        return ifItExists("SHOW CREATE TABLE " + quote(table))
                .map(rows -> NEXT_ID.matcher(rows.get(0).get(1)).replaceFirst(""));
    }

    /** Blocks DDL on the table until this session ends. Returns false if it does not exist. */
    boolean pin(TableId table) throws SQLException {
        connection().setAutoCommit(false);
        return ifItExists("SELECT 1 FROM " + quote(table) + " LIMIT 0").isPresent();
    }

    private Optional<List<List<String>>> ifItExists(String sql) throws SQLException {
        try {
            return Optional.of(query(sql));
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE || e.getErrorCode() == NO_SUCH_DATABASE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    boolean selects(TableId table) {
        return config.getTableFilter().test(table);
    }

    /** The definitions of all selected tables. */
    Map<TableId, String> definitions() throws SQLException {
        return definitions(tables());
    }

    /** The definitions of those of the tables that still exist. */
    Map<TableId, String> definitions(Collection<TableId> tables) throws SQLException {
        Map<TableId, String> definitions = new LinkedHashMap<>();
        for (TableId table : tables) {
            definition(table).ifPresent(text -> definitions.put(table, text));
        }
        return definitions;
    }

    /** Builds Debezium's model of each table. If its parser fails, Flink CDC uses DESC instead. */
    Map<TableId, TableChange> parse(Map<TableId, String> definitions) throws SQLException {
        if (!"int".toUpperCase(Locale.getDefault()).equals("INT")) {
            throw new BadInputException(
                    "Flink CDC cannot read MySQL's types in this JVM's language. Start Flink with"
                            + " -Duser.language=en.");
        }
        MySqlConnectorConfig debezium = config.getMySqlConnectorConfig();
        MySqlPartition partition = new MySqlPartition(debezium.getLogicalName());
        MySqlOffsetContext offset = MySqlOffsetContext.initial(debezium);
        boolean anyCase = jdbc.isTableIdCaseSensitive();
        Map<TableId, TableChange> shapes = new LinkedHashMap<>();
        try (MySqlDatabaseSchema parser =
                        DebeziumUtils.createMySqlDatabaseSchema(debezium, anyCase);
                MySqlSchema fallback = new MySqlSchema(config, anyCase)) {
            for (Map.Entry<TableId, String> definition : definitions.entrySet()) {
                TableId table = definition.getKey();
                String ddl = definition.getValue();
                for (SchemaChangeEvent event :
                        parser.parseSnapshotDdl(
                                partition, ddl, table.catalog(), offset, Instant.EPOCH)) {
                    event.getTableChanges().forEach(shape -> shapes.put(table, shape));
                }
                shapes.computeIfAbsent(
                        table, unparsed -> fallback.getTableSchema(partition, jdbc, table));
            }
        }
        for (Map.Entry<TableId, TableChange> shape : shapes.entrySet()) {
            Table table = withoutNullableKey(shape.getValue().getTable());
            shape.setValue(new TableChange(TableChangeType.CREATE, table));
        }
        return shapes;
    }

    /**
     * Removes a key that allows NULL, since it cannot identify a row. If a table has no primary
     * key, Debezium treats any unique index as one, and marks the index's columns NOT NULL.
     */
    Table withoutNullableKey(Table table) throws SQLException {
        TableEditor fixed = table.edit();
        String sql =
                "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND"
                        + " TABLE_NAME = ? AND IS_NULLABLE = 'YES'";
        for (List<String> nullable : query(sql, table.id().catalog(), table.id().table())) {
            String name = nullable.get(0);
            if (table.primaryKeyColumnNames().stream().anyMatch(name::equalsIgnoreCase)) {
                fixed.setPrimaryKeyNames()
                        .updateColumn(table.columnWithName(name).edit().optional(true).create());
            }
        }
        return fixed.create();
    }

    List<MySqlTable> describe(Map<TableId, String> definitions) throws SQLException {
        List<MySqlTable> tables = new ArrayList<>();
        ColumnNameFilter filter = config.getMySqlConnectorConfig().getColumnFilter();
        for (Map.Entry<TableId, TableChange> shape : parse(definitions).entrySet()) {
            Table table = shape.getValue().getTable();
            String ddl = requireNonNull(definitions.get(shape.getKey()));
            tables.add(new MySqlTable(table, ddl, ZoneOffset.UTC, settings.selection(), filter));
        }
        return tables;
    }

    /** Streams the result, so that its size does not matter. */
    void scan(
            String sql, List<Object> parameters, ThrowingConsumer<ResultSet, SQLException> eachRow)
            throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            statement.setFetchSize(Integer.MIN_VALUE);
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    eachRow.accept(result);
                }
            }
        }
    }

    /** The current offset from UTC of the server's time zone. */
    ZoneOffset serverOffset() throws SQLException {
        String sql =
                "SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(),"
                        + " '+00:00', @@GLOBAL.time_zone))";
        return ZoneOffset.ofTotalSeconds(Integer.parseInt(query(sql).get(0).get(0)));
    }

    String variable(String name) throws SQLException {
        List<List<String>> rows = query("SHOW GLOBAL VARIABLES WHERE Variable_name = ?", name);
        return rows.isEmpty() ? "" : rows.get(0).get(1);
    }

    static String quote(TableId table) {
        return quote(table.catalog()) + "." + quote(table.table());
    }

    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    @Override
    public void close() throws SQLException {
        jdbc.close();
    }
}
