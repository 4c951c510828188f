// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.ColumnSql;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A column that is about to be created. Its type may still be narrowed to meet Db2's limits. */
final class NewColumn {

    /** A shorter inline length would gain little over what Db2 keeps in the row anyway. */
    static final int MIN_INLINE_BYTES = 512;

    private static final int INLINE_OVERHEAD = 4;

    private final Column source;
    private final @Nullable String userType;
    private final ZoneId zone;
    private Db2Type type;
    private int inlineBytes;
    private boolean nullable;

    NewColumn(TableName table, Column source, SinkConfig config) {
        this.source = source;
        this.userType = userTypeOf(table, source.getName(), config);
        this.zone = config.timeZone();
        this.type = TypeMapping.forSource(source.getType());
        this.nullable = source.isNullable();
    }

    /** The column as it must be where an empty string is NULL. */
    static Column inOracleMode(Column source) {
        if (!TypeMapping.forSource(source.getType()).isText()) {
            return source;
        }
        Column nullable = Column.of(source.getName(), source.getType());
        return "".equals(source.getDefault())
                ? nullable
                : nullable.withDefault(source.getDefault());
    }

    /** Returns the column's type from the most specific entry of {@code sink.column-types}. */
    static @Nullable String userTypeOf(TableName table, String column, SinkConfig config) {
        Map<String, String> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        types.putAll(config.get(Db2SinkOptions.COLUMN_TYPES));
        TableName named = table.finalName();
        return types.getOrDefault(
                named + "." + column,
                types.getOrDefault(named.name() + "." + column, types.get(column)));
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

    /** A type from {@code sink.column-types} counts as 0, because the user must make it fit. */
    int storedBytes() {
        return userType == null
                ? Math.max(type.storedBytes(), inlineBytes == 0 ? 0 : inlineBytes + INLINE_OVERHEAD)
                : 0;
    }

    boolean isLob() {
        return userType == null && type.isLarge();
    }

    /** Lets a LOB take up to this many bytes of its row, where Db2 reads and writes it faster. */
    void keepInline(int room) {
        int bytes = Math.min(room, type.length() + INLINE_OVERHEAD);
        inlineBytes = isLob() && bytes >= MIN_INLINE_BYTES ? bytes : 0;
    }

    /** False while the source has sent only nulls for the column. */
    boolean hasType() {
        return source.getType().getKind() != ColumnType.Kind.NULL;
    }

    boolean hasKnownLength() {
        return source.getType().getSize() != ColumnType.UNKNOWN_SIZE;
    }

    void moveOutOfRow() {
        type = TypeMapping.outOfRow(type, hasKnownLength());
    }

    /** For a table that is organized by column, where NOT NULL could never be dropped. */
    void allowNulls() {
        nullable = true;
    }

    ColumnSql inNewTable(boolean key) {
        ColumnSql column = key ? bare() : withDefault();
        if (RowCopyColumns.isOneOfThem(name())) {
            return column.notNull().hidden();
        }
        return key || !nullable ? column.notNull() : column;
    }

    /** NOT NULL needs a default here, because existing and replayed rows lack the column. */
    ColumnSql inFilledTable() {
        ColumnSql column = withDefault();
        return !nullable && column.hasDefault() ? column.notNull() : column;
    }

    /** Whether adding the column gives existing rows the source's default for it. */
    boolean fillsRowsAsDeclared() {
        return !source.defaultsToNow()
                && (source.getDefault() == null ? source.isNullable() : withDefault().hasDefault());
    }

    private ColumnSql bare() {
        ColumnSql column = ColumnSql.of(name(), userType == null ? type.toString() : userType);
        return inlineBytes == 0 ? column : column.inline(inlineBytes);
    }

    /** Leaves out a default that Db2 cannot declare, since every change carries its own value. */
    private ColumnSql withDefault() {
        if (userType != null || type.isLarge()) {
            return bare();
        } else if (source.defaultsToNow()) {
            return type.kind() == Db2Type.Kind.TIMESTAMP ? bare().withDefaultNow() : bare();
        }
        try {
            Db2Column column = new Db2Column(name(), type, true, Db2Column.Filling.NONE);
            Object value =
                    new ValueConverter(column, zone, null)
                            .convert(RowValues.normalize(source.getDefault()));
            return value == null ? bare() : bare().withDefault(value, type);
        } catch (BadRowException unfit) {
            return bare();
        }
    }
}
