// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.TableId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Where and when a route subtask met a shape. The gate orders a source's schemas by this. */
@Internal
public final class ShapeSighting {
    /** What the shape says about its source table. Checkpoints store these names. */
    public enum Kind {
        /** The source announced the schema, so one subtask meets such schemas in their order. */
        DECLARED,
        /** A change carried the schema. It may come from a partition that lags. */
        CARRIED,
        /** The schema was made from values, so a missing column was not dropped. */
        INFERRED,
        /** Version 1 of the route state had it as the last schema. No row follows. */
        UPGRADED,
        /** It says nothing: it is the shape of a truncate, a statement or a restored row. */
        NONE
    }

    public final Kind kind;
    public final int router;
    public final int routers;

    /** The subtask's own time in microseconds. It rises with every sighting. */
    public final long clock;

    public final @Nullable TableId source;
    public final @Nullable Instant sourceTime;
    public final @Nullable String origin;

    public ShapeSighting(
            Kind kind,
            int router,
            int routers,
            long clock,
            @Nullable TableId source,
            @Nullable Instant sourceTime,
            @Nullable String origin) {
        this.kind = kind;
        this.router = router;
        this.routers = routers;
        this.clock = clock;
        this.source = source;
        this.sourceTime = sourceTime;
        this.origin = origin;
    }

    /** Whether the source's own times put this after the other. */
    public boolean isLaterInSource(ShapeSighting other) {
        return sourceTime != null
                && other.sourceTime != null
                && sourceTime.isAfter(other.sourceTime);
    }

    /** Orders by the source's times where they tell, and else by the subtasks' clocks. */
    public boolean precedes(ShapeSighting other) {
        return other.isLaterInSource(this) || (!isLaterInSource(other) && clock < other.clock);
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(kind.name());
        out.writeInt(router);
        out.writeInt(routers);
        out.writeLong(clock);
        RowValues.write(source == null ? null : source.getTable(), out);
        if (source != null) {
            RowValues.write(source.getDatabase(), out);
            RowValues.write(source.getSchema(), out);
        }
        RowValues.write(sourceTime, out);
        RowValues.write(origin, out);
    }

    public static ShapeSighting read(DataInput in) throws IOException {
        Kind kind = Kind.valueOf(in.readUTF());
        int router = in.readInt();
        int routers = in.readInt();
        long clock = in.readLong();
        String table = (String) RowValues.read(in);
        TableId source =
                table == null
                        ? null
                        : TableId.of(
                                (String) RowValues.read(in), (String) RowValues.read(in), table);
        Instant sourceTime = (Instant) RowValues.read(in);
        return new ShapeSighting(
                kind, router, routers, clock, source, sourceTime, (String) RowValues.read(in));
    }
}
