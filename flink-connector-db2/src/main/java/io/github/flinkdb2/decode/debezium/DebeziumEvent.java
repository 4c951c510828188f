// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The parsed fields of one event, before its values are converted to their types. */
final class DebeziumEvent {
    @Nullable EventSchema schema;
    @Nullable String op;
    @Nullable RawRow before;
    @Nullable RawRow after;

    @Nullable String database;
    @Nullable String schemaName;
    @Nullable String table;
    boolean fromPostgres;
    boolean fromMongoDb;

    /** Microseconds since the epoch, or 0 if the event has no source time. */
    long sourceMicros;

    long processedMillis;

    /** The event, or its payload, is null. */
    boolean tombstone;

    boolean hasSource;
    boolean hasTime;
    boolean hasDdl;
    boolean marksTransaction;

    /** The event has a field of a transaction marker. A flattened row may use the same names. */
    boolean hasTransactionField;

    boolean hasOtherField;

    boolean hasCanalField;
    boolean hasFlattenedOp;
    boolean hasDeletedFlag;

    /**
     * A flattened row that has a key and no flag may be deleted by a tombstone. Only the user can
     * say so, since a tombstone may be the first event that a run sees.
     */
    EventFormat apparentFormat(boolean hasKey) {
        if (hasDeletedFlag || (hasFlattenedOp && !hasKey)) {
            return EventFormat.DEBEZIUM_JSON_FLATTENED;
        }
        return hasCanalField && op == null ? EventFormat.CANAL_JSON : EventFormat.DEBEZIUM_JSON;
    }

    /** Notes a field that Debezium's envelope does not have. */
    void noteOtherField(String name, boolean isArray) {
        hasOtherField = true;
        hasDeletedFlag |= name.equals("__deleted");
        hasFlattenedOp |= name.equals("__op");
        hasCanalField |= name.equals("isDdl") || (isArray && name.equals("data"));
    }

    /** Whether it is a tombstone, a schema change, a transaction marker or a heartbeat. */
    boolean carriesNoChange() {
        if (op != null || before != null || after != null) {
            return false;
        }
        if (hasSource) {
            return hasDdl;
        }
        return !hasOtherField
                && !hasDdl
                && (hasTransactionField ? marksTransaction : tombstone || hasTime);
    }

    @Nullable Instant sourceTime() {
        if (sourceMicros != 0) {
            return Instant.ofEpochSecond(sourceMicros / 1_000_000, sourceMicros % 1_000_000 * 1000);
        }
        // Flink CDC's snapshot rows have no source time, so use the time when they were read.
        return processedMillis == 0 ? null : Instant.ofEpochMilli(processedMillis);
    }
}
