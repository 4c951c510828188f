// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** What the source tells the sink: a row's change, a table's shape, a truncate or a bad row. */
@Internal
public final class MySqlEvent implements Serializable {
    private static final long serialVersionUID = 1L;

    private enum Kind {
        DECLARE,
        ROW,
        TRUNCATE,
        BAD_ROW
    }

    private final Kind kind;
    private final TableSchema schema;
    private final @Nullable Object @Nullable [] before;
    private final @Nullable Object @Nullable [] after;
    private final @Nullable Instant time;
    private final String problem;

    private MySqlEvent(
            Kind kind,
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            @Nullable Instant time,
            String problem) {
        this.kind = kind;
        this.schema = schema;
        this.before = before;
        this.after = after;
        this.time = time;
        this.problem = problem;
    }

    static MySqlEvent declare(TableSchema schema) {
        return new MySqlEvent(Kind.DECLARE, schema, null, null, null, "");
    }

    static MySqlEvent truncate(TableSchema schema) {
        return new MySqlEvent(Kind.TRUNCATE, schema, null, null, null, "");
    }

    static MySqlEvent row(
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            @Nullable Instant time) {
        return new MySqlEvent(Kind.ROW, schema, before, after, time, "");
    }

    /** A bad row is an event and not an exception, so that {@code sink.bad-rows} applies to it. */
    static MySqlEvent badRow(TableSchema schema, @Nullable Object[] readable, String problem) {
        return new MySqlEvent(Kind.BAD_ROW, schema, null, readable, null, problem);
    }

    /** Turns events into changes, inside the sink. */
    static final class Decoder implements ChangeDecoder<MySqlEvent> {
        private static final long serialVersionUID = 1L;

        @Override
        public void decode(MySqlEvent event, Output out) {
            event.emitTo(out);
        }
    }

    private void emitTo(ChangeDecoder.Output out) {
        if (kind == Kind.BAD_ROW) {
            throw new BadInputException(problem);
        } else if (kind == Kind.DECLARE) {
            out.declare(schema);
        } else if (kind == Kind.TRUNCATE) {
            out.truncate(schema.getId());
        } else {
            if (before != null) {
                RowKind rowKind = after == null ? RowKind.DELETE : RowKind.UPDATE_BEFORE;
                out.emit(Change.of(schema, rowKind, before).withSourceTime(time));
            }
            if (after != null) {
                RowKind rowKind = before == null ? RowKind.INSERT : RowKind.UPDATE_AFTER;
                out.emit(Change.of(schema, rowKind, after).withSourceTime(time));
            }
        }
    }

    /** A dead-letter table stores this text. */
    @Override
    public String toString() {
        return schema.getId()
                + " before "
                + Arrays.deepToString(before)
                + " after "
                + Arrays.deepToString(after);
    }
}
