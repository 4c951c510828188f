// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.TableMatcher;
import io.github.flinkdb2.internal.field.SourceType;
import java.io.Serializable;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.configuration.Configuration;

/** A source type that the user declared for one column of the tables that match a pattern. */
final class ColumnDeclaration implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableMatcher tables;
    private final String column;
    private final String type;

    ColumnDeclaration(String tableRegex, String column, String type) {
        try {
            this.tables = new TableMatcher(Pattern.compile(tableRegex));
        } catch (PatternSyntaxException e) {
            String message = "The table of a column type, %s, is not a regular expression: %s.";
            throw new IllegalArgumentException(
                    String.format(message, tableRegex, e.getDescription()), e);
        }
        this.column = column;
        this.type = type;
        checkArgument(
                new SchemalessTypes(new Configuration()).declared(SourceType.parse(type)) != null,
                "The type %s of column %s in %s is not known. Use one such as BOOLEAN, INT, BIGINT"
                    + " UNSIGNED, BIT(16), DECIMAL(10,2), DOUBLE, VARCHAR(20), TEXT, VARBINARY(8),"
                    + " BLOB, DATE, TIME(0), DATETIME(3) or TIMESTAMP(6).",
                type,
                column,
                tableRegex);
    }

    boolean covers(TableId table, String columnName) {
        return column.equals(columnName) && tables.matches(table);
    }

    SourceType type() {
        return SourceType.parse(type);
    }
}
