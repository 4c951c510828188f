// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SourceContent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads MySQL's tables as the snapshot does. */
final class MySqlContent implements SourceContent {
    private final MySqlSession mysql;
    private final Map<TableSchema, MySqlTable> tables = new LinkedHashMap<>();
    private final List<CheckResult> warnings = new ArrayList<>();

    MySqlContent(MySqlSettings settings) throws SQLException {
        mysql = new MySqlSession(settings);
        try {
            for (MySqlTable table : mysql.describe(mysql.definitions())) {
                if (table.hasKey()) {
                    tables.put(table.schema(), table);
                    table.losses().forEach(loss -> warnings.add(CheckResult.warning(loss)));
                } else {
                    String keyless = TableSelection.keylessWarning(table.schema().getId());
                    warnings.add(CheckResult.warning(keyless));
                }
            }
        } catch (SQLException | RuntimeException e) {
            mysql.close();
            throw e;
        }
    }

    @Override
    public List<TableSchema> tables() {
        return List.copyOf(tables.keySet());
    }

    @Override
    public List<CheckResult> warnings() {
        return warnings;
    }

    @Override
    public void scan(TableSchema schema, Consumer<@Nullable Object[]> eachRow) throws SQLException {
        MySqlTable table = requireNonNull(tables.get(schema));
        mysql.scan(
                table.selectAll(),
                List.of(),
                row -> eachRow.accept(table.read(row, new ArrayList<>(0))));
    }

    @Override
    public void close() throws SQLException {
        mysql.close();
    }
}
