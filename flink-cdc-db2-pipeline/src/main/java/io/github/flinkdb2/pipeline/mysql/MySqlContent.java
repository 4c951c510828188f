// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.pipeline.Finding;
import io.github.flinkdb2.pipeline.SourceContent;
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
    private final Map<TableSchema, SourceTable> tables = new LinkedHashMap<>();
    private final List<Finding> warnings = new ArrayList<>();

    MySqlContent(MySqlSettings settings) throws SQLException {
        mysql = new MySqlSession(settings);
        try {
            for (SourceTable table : mysql.describe(mysql.definitions(mysql.tables()))) {
                if (table.hasKey()) {
                    tables.put(table.schema(), table);
                    table.losses().forEach(loss -> warnings.add(Finding.warning(loss)));
                } else {
                    warnings.add(
                            Finding.warning(TableSelection.keylessWarning(table.schema().getId())));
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
    public List<Finding> warnings() {
        return warnings;
    }

    @Override
    public void scan(TableSchema schema, Consumer<@Nullable Object[]> eachRow) throws SQLException {
        SourceTable table = requireNonNull(tables.get(schema));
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
