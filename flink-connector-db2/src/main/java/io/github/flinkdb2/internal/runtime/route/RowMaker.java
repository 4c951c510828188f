// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.schema.SinkMetadataColumn;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.WriteMode;
import java.util.List;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Makes the rows for the changes of one source schema. */
final class RowMaker {
    private final RowShape shape;
    private final int sourceColumns;
    private final List<SinkMetadataColumn> metadata;
    private final DeleteMode deletes;
    private final boolean appendOnly;
    private final boolean[] setBySoftDelete;
    private @Nullable RemovalVersions versions;

    RowMaker(RowShape shape, List<SinkMetadataColumn> metadata, SinkConfig config) {
        this.shape = shape;
        this.metadata = metadata;
        this.sourceColumns = shape.columns().size() - metadata.size();
        this.deletes = config.get(Db2SinkOptions.DELETES);
        this.appendOnly =
                shape.key().length == 0
                        || config.get(Db2SinkOptions.WRITE_MODE) == WriteMode.INSERT;
        String version = config.find(Db2SinkOptions.VERSION_COLUMN).orElse("");
        this.setBySoftDelete = new boolean[shape.columns().size()];
        for (int i = 0; i < setBySoftDelete.length; i++) {
            boolean data = i < sourceColumns && !shape.isKey(i);
            boolean isVersion = data && shape.columns().get(i).getName().equalsIgnoreCase(version);
            setBySoftDelete[i] = !data || isVersion;
            if (isVersion) {
                versions = new RemovalVersions(shape, i);
            }
        }
    }

    RowShape shape() {
        return shape;
    }

    /** Returns the operation for a change of this kind, or null if the change is ignored. */
    RoutedRow.@Nullable Op opFor(RowKind kind) {
        boolean removal = kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE;
        if (removal && deletes == DeleteMode.IGNORE) {
            return null;
        } else if (shape instanceof StatementShape) {
            if (kind == RowKind.DELETE) {
                throw new BadRowException(
                        "sink.statement cannot apply a delete. Set sink.deletes to ignore, or let"
                                + " the sink write the table.");
            }
            return removal ? null : RoutedRow.Op.EXECUTE;
        } else if (appendOnly) {
            if (kind == RowKind.INSERT) {
                return RoutedRow.Op.INSERT;
            }
            String reason =
                    shape.key().length == 0
                            ? " has no key, so it takes no update or delete. Name its key with"
                                    + " setPrimaryKey, PRIMARY KEY or primary-keys, or give the Db2"
                                    + " table one."
                            : " takes no update or delete under sink.write-mode insert. Use"
                                    + " upsert.";
            throw new BadRowException(shape.targetName() + reason);
        } else if (removal) {
            return deletes == DeleteMode.SOFT ? RoutedRow.Op.SOFT_DELETE : RoutedRow.Op.DELETE;
        }
        return RoutedRow.Op.UPSERT;
    }

    @Nullable Object[] valuesOf(Change change, RoutedRow.Op op) {
        @Nullable Object[] values = new Object[shape.columns().size()];
        int column = 0;
        try {
            for (; column < sourceColumns; column++) {
                values[column] =
                        op == RoutedRow.Op.SOFT_DELETE && !setBySoftDelete[column]
                                ? Change.ABSENT
                                : RowValues.normalize(change.getValue(column));
            }
        } catch (BadRowException e) {
            throw new BadRowException(
                    "column " + shape.columns().get(column).getName() + ": " + e.getMessage());
        }
        for (int i = 0; i < metadata.size(); i++) {
            values[sourceColumns + i] = metadata.get(i).valueOf(change, shape.source());
        }
        if (versions != null && (op == RoutedRow.Op.DELETE || op == RoutedRow.Op.SOFT_DELETE)) {
            versions.dropIfFilledIn(change, values);
        }
        return values;
    }

    /** The first key column that has no value, or null. */
    @Nullable String missingKeyColumn(@Nullable Object[] values) {
        for (int column : shape.key()) {
            if (values[column] == null || values[column] == Change.ABSENT) {
                return shape.columns().get(column).getName();
            }
        }
        return null;
    }
}
