// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** The definition of a column in CREATE TABLE or ADD COLUMN. Immutable. */
@Internal
public final class ColumnSql {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    private final String declaration;
    private final String defaultClause;

    private ColumnSql(String declaration, String defaultClause) {
        this.declaration = declaration;
        this.defaultClause = defaultClause;
    }

    /** The type is a {@link Db2Type}'s text, or one that {@link Db2Type#isSpelling} accepts. */
    public static ColumnSql of(String name, String type) {
        return new ColumnSql(TableName.quote(name) + " " + type, "");
    }

    /** Keeps a LOB's values in their row, if they take no more than this many bytes there. */
    public ColumnSql inline(int bytes) {
        return new ColumnSql(declaration + " INLINE LENGTH " + bytes, defaultClause);
    }

    public ColumnSql notNull() {
        return new ColumnSql(declaration + " NOT NULL", defaultClause);
    }

    /** Leaves a column without a default out of {@code SELECT *}. */
    public ColumnSql hidden() {
        return new ColumnSql(declaration + " IMPLICITLY HIDDEN", defaultClause);
    }

    public ColumnSql withDefaultNow() {
        return new ColumnSql(declaration, " DEFAULT CURRENT TIMESTAMP");
    }

    /** Adds a default, which must fit the type. It is left out if no constant can express it. */
    public ColumnSql withDefault(Object value, Db2Type type) {
        String literal = literal(value, type);
        return literal == null
                        || literal.getBytes(StandardCharsets.UTF_8).length
                                > Db2Limits.MAX_DEFAULT_BYTES
                ? this
                : new ColumnSql(declaration, " DEFAULT " + literal);
    }

    public boolean hasDefault() {
        return !defaultClause.isEmpty();
    }

    /** DDL takes no parameters, so this is the one place where a value becomes SQL text. */
    private static @Nullable String literal(Object value, Db2Type type) {
        if (value instanceof Boolean) {
            return (Boolean) value ? "TRUE" : "FALSE";
        } else if (value instanceof BigDecimal) {
            BigDecimal number = (BigDecimal) value;
            return decimal(
                    type.kind() == Db2Type.Kind.DECIMAL ? number : number.stripTrailingZeros());
        } else if (value instanceof Number) {
            return Double.isFinite(((Number) value).doubleValue()) ? value.toString() : null;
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

    /** Db2 counts every digit of a constant, even a zero before the point. */
    private static @Nullable String decimal(BigDecimal number) {
        String plain = number.toPlainString();
        return Stream.of(plain, plain.replaceFirst("^(-?)0\\.", "$1."))
                .filter(
                        text ->
                                text.replaceAll("\\D", "").length()
                                        <= Db2Limits.MAX_DECIMAL_PRECISION)
                .findFirst()
                .orElse(null);
    }

    @Override
    public String toString() {
        return declaration + defaultClause;
    }
}
