// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The forms of JSON that {@link DebeziumJson} reads. */
@PublicEvolving
public enum EventFormat {
    /** Debezium's envelope, with {@code before}, {@code after} and {@code op}. */
    DEBEZIUM_JSON,
    /** Rows after Debezium's ExtractNewRecordState transform. A tombstone deletes its key. */
    DEBEZIUM_JSON_FLATTENED,
    /** Canal's flat messages. */
    CANAL_JSON;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
