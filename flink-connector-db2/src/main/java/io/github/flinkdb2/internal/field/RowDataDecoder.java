// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.model.EventText;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Decodes a changelog of {@link RowData} for one table. */
@Internal
public final class RowDataDecoder implements ChangeDecoder<RowData>, EventText.Deferring<RowData> {
    private static final long serialVersionUID = 1L;

    private final TableSchema schema;
    private final RowData.FieldGetter[] readers;

    /** Columns that are not among {@code written} are left as they are in Db2. */
    public RowDataDecoder(
            TableId table, RowType type, List<String> key, Collection<String> written) {
        schema = FlinkTypes.schemaOf(table, type, key);
        readers = new RowData.FieldGetter[type.getFieldCount()];
        for (int i = 0; i < readers.length; i++) {
            RowType.RowField field = type.getFields().get(i);
            checkArgument(
                    !LogicalTypeChecks.hasNested(
                            field.getType(),
                            nested -> nested.is(LogicalTypeRoot.TIMESTAMP_WITH_TIME_ZONE)),
                    "Table %s, column %s: RowData cannot hold a TIMESTAMP WITH TIME ZONE. Use"
                            + " TIMESTAMP_LTZ.",
                    table,
                    field.getName());
            readers[i] =
                    written.contains(field.getName())
                            ? RowDataValues.columnReader(field.getType(), i)
                            : row -> Change.ABSENT;
        }
    }

    @Override
    public void decode(RowData row, Output out) {
        out.emit(toChange(row));
    }

    /** Decodes the row first, because the toString of a binary row shows only its memory. */
    @Override
    public String textOf(RowData row) {
        try {
            return toChange(row).toString();
        } catch (RuntimeException e) {
            return row.toString();
        }
    }

    @Override
    public EventText deferText(RowData row, Change first) {
        for (int i = 0; i < readers.length; i++) {
            // Only an array can change once the row is reused.
            if (first.getValue(i) instanceof byte[]) {
                return requireNonNull(EventText.of(first.toString()));
            }
        }
        return new EventText(first::toString, 80 + 4L * readers.length);
    }

    private Change toChange(RowData row) {
        if (row.getArity() != readers.length) {
            throw new BadInputException(
                    String.format(
                            "Table %s: a row has %s fields, but its type has %s. Give the decoder"
                                    + " the type of the stream.",
                            schema.getId(), row.getArity(), readers.length));
        }
        @Nullable Object[] values = new Object[readers.length];
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = readers[i].getFieldOrNull(row);
            } catch (ClassCastException | DateTimeException e) {
                String column = schema.getColumns().get(i).getName();
                throw new BadInputException(
                        String.format(
                                "Table %s, column %s: the value is not of the column's type (%s)."
                                        + " Give the decoder the type of the stream.",
                                schema.getId(), column, e.getMessage()),
                        e);
            }
        }
        return Change.of(schema, row.getRowKind(), values);
    }
}
