// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** A column that is about to be created. Its type may still be narrowed to meet Db2's limits. */
final class NewColumn {
    private static final int MAX_DEFAULT_BYTES = 250;
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    private final Column source;
    private final @Nullable String userType;
    private final ZoneId zone;
    private Db2Type type;

    NewColumn(TableName table, Column source, SinkConfig config) {
        this.source = source;
        this.userType = userTypeOf(table, source.getName(), config);
        this.zone = config.timeZone();
        this.type = TypeMapping.forSource(source.getType());
    }

    /** The type that {@code sink.column-types} gives the column, by its most exact entry. */
    static @Nullable String userTypeOf(TableName table, String column, SinkConfig config) {
        Map<String, String> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        types.putAll(config.get(Db2SinkOptions.COLUMN_TYPES));
        return types.getOrDefault(
                table + "." + column,
                types.getOrDefault(table.name() + "." + column, types.get(column)));
    }

    String name() {
        return source.getName();
    }

    Db2Type type() {
        return type;
    }

    void setType(Db2Type narrower) {
        type = narrower;
    }

    /** Whether the sink chooses the length. */
    boolean isAdjustable() {
        return userType == null && (type.isText() || type.isBinary());
    }

    /** The user answers for the room that a type of their own takes. */
    int storedBytes() {
        return userType == null ? type.storedBytes() : 0;
    }

    boolean hasKnownLength() {
        return source.getType().getSize() != ColumnType.UNKNOWN_SIZE;
    }

    void moveOutOfRow() {
        type = TypeMapping.outOfRow(type, hasKnownLength());
    }

    String sqlInNewTable(boolean key) {
        return sql(key || !source.isNullable(), key ? "" : defaultClause());
    }

    /** Rows that are there already, or are replayed, have no value unless there is a default. */
    String sqlInFilledTable() {
        String defaultClause = defaultClause();
        return sql(!source.isNullable() && !defaultClause.isEmpty(), defaultClause);
    }

    private String sql(boolean notNull, String defaultClause) {
        return TableName.quote(name())
                + " "
                + (userType == null ? type : userType)
                + (notNull ? " NOT NULL" : "")
                + defaultClause;
    }

    /** A default that Db2 cannot declare is left out. Every change carries its own value anyway. */
    private String defaultClause() {
        if (userType != null || type.isLarge()) {
            return "";
        } else if (source.defaultsToNow()) {
            return type.kind() == Db2Type.Kind.TIMESTAMP ? " DEFAULT CURRENT TIMESTAMP" : "";
        } else if (source.getDefault() == null) {
            return "";
        }
        try {
            Db2Column column = new Db2Column(name(), type, true, Db2Column.Filling.NONE);
            String literal =
                    literal(
                            requireNonNull(
                                    new ValueConverter(column, zone, null)
                                            .convert(RowValues.normalize(source.getDefault()))));
            return literal.getBytes(StandardCharsets.UTF_8).length > MAX_DEFAULT_BYTES
                    ? ""
                    : " DEFAULT " + literal;
        } catch (BadRowException unfit) {
            return "";
        }
    }

    /** DDL takes no parameters, so this is the one place where a value becomes SQL text. */
    private String literal(Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? "TRUE" : "FALSE";
        } else if (value instanceof BigDecimal && type.kind() == Db2Type.Kind.DECIMAL) {
            return ((BigDecimal) value).toPlainString();
        } else if (value instanceof Number) {
            return value.toString();
        } else if (value instanceof byte[]) {
            return "BX'" + StringUtils.byteToHexString((byte[]) value) + "'";
        } else if (value instanceof LocalDateTime) {
            int length = type.scale() == 0 ? 19 : 20 + Math.min(type.scale(), 9);
            return "'" + TIMESTAMP.format((LocalDateTime) value).substring(0, length) + "'";
        } else if (value instanceof LocalTime) {
            return "'" + DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value) + "'";
        }
        return "'" + value.toString().replace("'", "''") + "'";
    }
}
