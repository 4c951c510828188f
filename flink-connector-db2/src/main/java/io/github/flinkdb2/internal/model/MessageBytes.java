// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Serializes shapes and rows, for the network and for checkpoints. A change here needs a new
 * version of every state that holds them.
 */
@Internal
public final class MessageBytes {
    private static final RoutedRow.Op[] OPS = RoutedRow.Op.values();

    private MessageBytes() {}

    static long digest(RowShape shape) {
        DataOutputSerializer out = new DataOutputSerializer(256);
        try {
            writeIdentity(shape, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        UUID digest = UUID.nameUUIDFromBytes(out.getCopyOfBuffer());
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    public static void writeShape(RowShape shape, DataOutput out) throws IOException {
        writeIdentity(shape, out);
        out.writeInt(shape.changes().stored.size());
        for (String name : shape.changes().stored) {
            out.writeUTF(name);
        }
    }

    private static void writeIdentity(RowShape shape, DataOutput out) throws IOException {
        RowValues.write(shape.source(), out);
        if (shape instanceof TableShape) {
            TableShape ofTable = (TableShape) shape;
            RowValues.write(null, out);
            out.writeUTF(ofTable.table().schema());
            out.writeUTF(ofTable.table().name());

        } else {
            RowValues.write(((StatementShape) shape).sql(), out);
        }
        out.writeInt(shape.columns().size());
        for (Column column : shape.columns()) {
            writeColumn(column, out);
        }
        out.writeInt(shape.key().length);
        for (int position : shape.key()) {
            out.writeInt(position);
        }
        out.writeUTF(shape.placement().scope().name());
        out.writeUTF(shape.placement().order().name());
    }

    public static RowShape readShape(DataInput in) throws IOException {
        String source = (String) requireNonNull(RowValues.read(in));
        String statement = (String) RowValues.read(in);
        TableName table = statement == null ? new TableName(in.readUTF(), in.readUTF()) : null;
        List<Column> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(readColumn(in));
        }
        int[] key = new int[in.readInt()];
        for (int i = 0; i < key.length; i++) {
            key[i] = in.readInt();
        }
        Placement.Scope scope = Placement.Scope.valueOf(in.readUTF());
        Placement placement = new Placement(scope, Placement.Order.valueOf(in.readUTF()));
        Set<String> changed = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            changed.add(in.readUTF());
        }
        return table == null
                ? new StatementShape(source, requireNonNull(statement), columns, key)
                : new TableShape(
                        source, table, columns, key, placement, new ColumnChanges(changed));
    }

    private static void writeColumn(Column column, DataOutput out) throws IOException {
        out.writeUTF(column.getName());
        out.writeUTF(column.getType().getKind().name());
        out.writeInt(column.getType().getSize());
        out.writeInt(column.getType().getScale());
        out.writeBoolean(column.isNullable());
        out.writeBoolean(column.defaultsToNow());
        RowValues.write(RowValues.normalize(column.getDefault()), out);
    }

    private static Column readColumn(DataInput in) throws IOException {
        String name = in.readUTF();
        ColumnType.Kind kind = ColumnType.Kind.valueOf(in.readUTF());
        Column column = Column.of(name, ColumnType.of(kind, in.readInt(), in.readInt()));
        column = in.readBoolean() ? column : column.notNull();
        boolean defaultsToNow = in.readBoolean();
        Object defaultValue = RowValues.read(in);
        return defaultsToNow ? column.withDefaultNow() : column.withDefault(defaultValue);
    }

    /** Writes a row without its shape id and hash, which the reader knows or derives. */
    public static void writeRow(RoutedRow row, DataOutput out) throws IOException {
        out.writeByte(row.op().code);
        out.writeInt(row.values().length);
        for (Object value : row.values()) {
            RowValues.write(value, out);
        }
        RowValues.write(row.origin(), out);
        RowValues.write(row.event(), out);
    }

    public static RoutedRow readRow(long shapeId, long hash, DataInput in) throws IOException {
        RoutedRow.Op op = opOf(in.readByte());
        @Nullable Object[] values = new Object[in.readInt()];
        for (int i = 0; i < values.length; i++) {
            values[i] = RowValues.read(in);
        }
        String origin = (String) RowValues.read(in);
        String event = (String) RowValues.read(in);
        return new RoutedRow(shapeId, hash, op, values, origin, event);
    }

    public static void writeRejection(RejectedRow row, DataOutput out) throws IOException {
        for (String text : Arrays.asList(row.table, row.origin, row.problem, row.event)) {
            RowValues.write(text, out);
        }
    }

    public static RejectedRow readRejection(DataInput in) throws IOException {
        return new RejectedRow(
                (String) RowValues.read(in),
                (String) RowValues.read(in),
                (String) requireNonNull(RowValues.read(in)),
                (String) RowValues.read(in));
    }

    private static RoutedRow.Op opOf(byte code) throws IOException {
        for (RoutedRow.Op op : OPS) {
            if (op.code == code) {
                return op;
            }
        }
        throw new IOException("Unknown op " + code);
    }

    /** The error for bytes that a later release wrote. */
    public static IOException unknownVersion(String state, int version) {
        return new IOException(
                String.format(
                        "The %s has format version %s, which this release cannot read. Use the"
                                + " release of the connector that wrote it, or a later one.",
                        state, version));
    }
}
