// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** A column that the sink adds to every table. */
@Internal
public enum SinkMetadataColumn {
    OPERATION(Db2SinkOptions.OPERATION_COLUMN, ColumnType.string(6)),
    SOURCE_TABLE(Db2SinkOptions.SOURCE_TABLE_COLUMN, ColumnType.string(130)),
    SOURCE_TIME(Db2SinkOptions.SOURCE_TIME_COLUMN, ColumnType.instant(6)),
    DELETED(Db2SinkOptions.SOFT_DELETE_COLUMN, ColumnType.BOOLEAN);

    private final ConfigOption<String> option;
    private final ColumnType type;

    SinkMetadataColumn(ConfigOption<String> option, ColumnType type) {
        this.option = option;
        this.type = type;
    }

    static List<SinkMetadataColumn> enabledBy(SinkConfig config) {
        boolean soft = config.get(Db2SinkOptions.DELETES) == DeleteMode.SOFT;
        return Arrays.stream(values())
                .filter(column -> column == DELETED ? soft : config.find(column.option).isPresent())
                .collect(Collectors.toList());
    }

    Column column(SinkConfig config) {
        Column column = Column.of(config.cased(config.get(option)), type);
        return this == DELETED ? column.notNull().withDefault(false) : column;
    }

    public @Nullable Object valueOf(Change change, String sourceTable) {
        boolean deleted =
                change.getKind() == RowKind.DELETE || change.getKind() == RowKind.UPDATE_BEFORE;
        switch (this) {
            case OPERATION:
                return deleted
                        ? "DELETE"
                        : change.getKind() == RowKind.INSERT ? "INSERT" : "UPDATE";
            case SOURCE_TABLE:
                return sourceTable;
            case SOURCE_TIME:
                return change.getSourceTime();
            default:
                return deleted;
        }
    }
}
