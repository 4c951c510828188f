// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.github.flinkdb2.error.BadInputException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The shape of each table at the binlog reader's position. It needs no state of its own, as the
 * binlog split holds the shapes at each checkpoint.
 */
final class BinlogTables {
    private final MySqlSettings settings;
    private final ColumnNameFilter columnFilter;
    private final Map<TableId, MySqlTable> tables = new HashMap<>();
    private final boolean namesIgnoreCase;
    private final ZoneId serverZone;

    BinlogTables(MySqlSettings settings, MySqlSession mysql) throws SQLException {
        this.settings = settings;
        columnFilter = settings.config().getMySqlConnectorConfig().getColumnFilter();
        namesIgnoreCase = !mysql.variable("lower_case_table_names").equals("0");
        Optional<ZoneId> configured = settings.serverZone();
        serverZone = configured.isPresent() ? configured.get() : mysql.serverOffset();
    }

    @Nullable MySqlTable get(TableId id) {
        return tables.get(normalize(id));
    }

    /** Records a table's new shape. {@code ddl} is the statement that caused it, or empty. */
    MySqlTable put(Table table, String ddl, MySqlSession mysql) throws SQLException {
        refuseGarbled(table.id() + ddl);
        TableId id = normalize(table.id());
        Table complete =
                mysql.withoutNullableKey(table)
                        .edit()
                        .tableId(id)
                        .setDefaultCharsetName(charsetOf(table, mysql))
                        .create();
        ZoneId zoneOfDdl = ddl.isEmpty() ? ZoneOffset.UTC : serverZone;
        MySqlTable described =
                new MySqlTable(complete, ddl, zoneOfDdl, settings.selection(), columnFilter);
        tables.put(id, described);
        return described;
    }

    /** The binlog client decodes names and DDL in the JVM's default charset. */
    private static void refuseGarbled(String text) {
        if (!Charset.defaultCharset().equals(StandardCharsets.UTF_8)
                && !StandardCharsets.US_ASCII.newEncoder().canEncode(text)) {
            throw new BadInputException(
                    "A table's name or DDL is not ASCII, and this JVM would read it from the binlog"
                            + " as "
                            + Charset.defaultCharset()
                            + ". Start the TaskManagers with -Dfile.encoding=UTF-8.");
        }
    }

    private TableId normalize(TableId id) {
        if (!namesIgnoreCase) {
            return id;
        }
        return new TableId(
                id.catalog().toLowerCase(Locale.ROOT), null, id.table().toLowerCase(Locale.ROOT));
    }

    /** If CREATE TABLE names no character set, the database's applies, so MySQL is asked. */
    private static @Nullable String charsetOf(Table table, MySqlSession mysql) throws SQLException {
        if (table.defaultCharsetName() != null) {
            return table.defaultCharsetName();
        }
        String sql =
                "SELECT SUBSTRING_INDEX(COALESCE(TABLE_COLLATION, DEFAULT_COLLATION_NAME), '_', 1)"
                        + " FROM information_schema.SCHEMATA LEFT JOIN information_schema.TABLES ON"
                        + " TABLE_SCHEMA = SCHEMA_NAME AND TABLE_NAME = ? WHERE SCHEMA_NAME = ?";
        List<List<String>> rows = mysql.query(sql, table.id().table(), table.id().catalog());
        return rows.isEmpty() ? null : rows.get(0).get(0);
    }
}
