// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The rows by which writers show that they have committed all rows before a fence. They are kept
 * among the commit markers, with the fence's id as the attempt.
 */
@Internal
public final class FenceMarkers {
    /** The first byte of a staged marker. */
    public static final byte STAGED_KIND = 'F';

    private static final String PREFIX = "fence";

    private final Db2Access db2;
    private @Nullable BookkeepingSql sql;

    public FenceMarkers(Db2Access db2) {
        this.db2 = db2;
    }

    /** The insert for one writer's transaction. */
    public Writes markerOf(UUID fence, int writer, int writers) {
        SqlText insert = sql().insertMarker(fence, sequenceOf(writer, writers), PREFIX);
        return new Writes() {
            @Override
            public void sendTo(Db2Session session) {
                try {
                    session.update(insert);
                } catch (SQLException e) {
                    throw SqlFailure.of(e).toException("Writing a commit marker");
                }
            }

            @Override
            public boolean isReplayable() {
                return true;
            }

            @Override
            public int size() {
                return 1;
            }

            @Override
            public void stage(DataOutput out) throws IOException {
                out.writeByte(STAGED_KIND);
                out.writeUTF(fence.toString());
                out.writeInt(writer);
                out.writeInt(writers);
            }
        };
    }

    /** Reads a staged marker, after its first byte. */
    public StagedFlush readStaged(DataInput in) throws IOException {
        Writes marker = markerOf(UUID.fromString(in.readUTF()), in.readInt(), in.readInt());
        return (from, to) -> marker;
    }

    /** Returns whether all writers have committed their markers, and if so deletes these. */
    public boolean takeIfComplete(UUID fence) {
        BookkeepingSql markers = sql();
        int writers =
                db2.connection()
                        .call("Reading commit markers", session -> writersPast(fence, session));
        for (int writer = 0; writer < writers; writer++) {
            SqlText delete = markers.deleteMarker(fence, sequenceOf(writer, writers));
            db2.connection().run("Deleting a commit marker", session -> session.update(delete));
        }
        return writers > 0;
    }

    /** Returns the number of writers, or 0 if the marker of one is still missing. */
    private int writersPast(UUID fence, Db2Session session) throws SQLException {
        List<Long> first = session.query(sql().findLaterMarker(fence, 0), row -> row.getLong(1));
        int writers = first.isEmpty() ? 0 : (int) (first.get(0) >> Integer.SIZE);
        for (int writer = 0; writer < writers; writer++) {
            if (!session.findsRow(sql().findMarker(fence, sequenceOf(writer, writers)))) {
                return 0;
            }
        }
        return writers;
    }

    /** Any one marker tells how many there will be. */
    private static long sequenceOf(int writer, int writers) {
        return (long) writers << Integer.SIZE | writer;
    }

    private BookkeepingSql sql() {
        if (sql == null) {
            sql = new BookkeepingSql(BookkeepingTable.ofMarkers(db2).ensure().name());
        }
        return sql;
    }
}
