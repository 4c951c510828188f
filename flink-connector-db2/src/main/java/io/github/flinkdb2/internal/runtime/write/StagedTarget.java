// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The target of staged rows. They are stored with the columns that their table had when they were
 * checked, and are fitted to the table as it is when they are applied.
 */
final class StagedTarget {
    final WriteTarget target;
    private final List<String> names;

    /** For each stored column, its position in the target, or -1 if the table has lost it. */
    private final int[] positions;

    /** A converter for each stored column whose type has changed. */
    private final @Nullable ValueConverter[] converters;

    private final int width;

    private StagedTarget(
            WriteTarget target,
            List<String> names,
            int[] positions,
            @Nullable ValueConverter[] converters,
            int width) {
        this.target = target;
        this.names = names;
        this.positions = positions;
        this.converters = converters;
        this.width = width;
    }

    /** Tables that need different statements have different descriptions. */
    static byte[] describe(WriteTarget target) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeBoolean(target instanceof TableTarget);
        if (target instanceof StatementTarget) {
            MessageBytes.writeShape(((StatementTarget) target).shape, out);
            return out.getCopyOfBuffer();
        }
        Db2Table table = ((TableTarget) target).table;
        out.writeUTF(table.name().schema());
        out.writeUTF(table.name().name());
        out.writeInt(table.columns().size());
        for (Db2Column column : table.columns()) {
            out.writeUTF(column.name());
            out.writeUTF(column.type().toString());
        }
        out.writeInt(target.key.length);
        for (int position : target.key) {
            out.writeInt(position);
        }
        // The reader takes the rest from the catalog. A change in it tells the reader to look
        // again.
        out.writeBoolean(table.isOrganizedByColumn());
        for (Db2Column column : table.columns()) {
            out.writeBoolean(column.isRequired());
        }
        return out.getCopyOfBuffer();
    }

    /** Finds the target that {@link #describe} was given, as the catalog has it now. */
    static StagedTarget find(byte[] description, Db2Access db2, WriterMetrics metrics)
            throws IOException {
        DataInput in = new DataInputDeserializer(description);
        if (in.readBoolean()) {
            return findTable(in, db2, metrics);
        }
        StatementShape shape = (StatementShape) MessageBytes.readShape(in);
        int width = shape.columns().size();
        int[] positions = IntStream.range(0, width).toArray();
        return new StagedTarget(
                new StatementTarget(shape, metrics),
                shape.columnNames(),
                positions,
                new ValueConverter[width],
                width);
    }

    private static StagedTarget findTable(DataInput in, Db2Access db2, WriterMetrics metrics)
            throws IOException {
        TableName name = new TableName(in.readUTF(), in.readUTF());
        Db2Table table =
                db2.catalog().read(name).orElseThrow(() -> missing("The table " + name, "Create"));
        List<String> names = new ArrayList<>();
        List<String> types = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            names.add(in.readUTF());
            types.add(in.readUTF());
        }
        int[] positions = table.positionsOf(names);
        int[] key = new int[in.readInt()];
        for (int i = 0; i < key.length; i++) {
            int stored = in.readInt();
            key[i] = positions[stored];
            if (key[i] < 0) {
                throw missing("The column " + names.get(stored) + " of " + name, "Add");
            }
        }
        @Nullable ValueConverter[] converters = new ValueConverter[positions.length];
        for (int i = 0; i < positions.length; i++) {
            Db2Column column = positions[i] < 0 ? null : table.columns().get(positions[i]);
            if (column != null && !column.type().toString().equals(types.get(i))) {
                converters[i] = new ValueConverter(column, db2.config().timeZone(), null);
            }
        }
        // The rows were deduplicated and ordered before they were staged.
        Placement asStaged = new Placement(Placement.Scope.TABLE, Placement.Order.STRICT);
        TableTarget target = new TableTarget(table, asStaged, key, db2.config(), metrics);
        return new StagedTarget(target, names, positions, converters, table.columns().size());
    }

    /** Throws a {@link BadRowException} if a value does not fit its column's new type. */
    PendingRow fit(RoutedRow row) {
        @Nullable Object[] values = new Object[width];
        Arrays.fill(values, Change.ABSENT);
        for (int i = 0; i < positions.length; i++) {
            Object value = row.values()[i];
            if (value == Change.ABSENT) {
                continue;
            } else if (positions[i] < 0) {
                throw missing("The column " + names.get(i) + " of " + target.name, "Add");
            }
            ValueConverter converter = converters[i];
            try {
                values[positions[i]] = converter == null ? value : converter.convert(value);
            } catch (BadRowException problem) {
                throw new BadRowException(
                        "Table "
                                + target.name
                                + ", column "
                                + names.get(i)
                                + ": "
                                + problem.getMessage());
            }
        }
        return new PendingRow(target, row, values);
    }

    /** The row as text, for the dead letter of a row that was staged without its event. */
    String show(RoutedRow row) {
        StringJoiner text = new StringJoiner(", ", row.op() + " {", "}");
        for (int i = 0; i < names.size(); i++) {
            Object value = row.values()[i];
            if (value != Change.ABSENT) {
                text.add(
                        names.get(i)
                                + "="
                                + (value instanceof byte[]
                                        ? StringUtils.byteToHexString((byte[]) value)
                                        : value));
            }
        }
        return text.toString();
    }

    private static BadInputException missing(String what, String verb) {
        return new BadInputException(
                what
                        + " was dropped while staged rows were waiting for it. "
                        + verb
                        + " it again, and restore the job.");
    }
}
