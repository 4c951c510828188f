// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ChangeDecoder;
import org.apache.flink.annotation.PublicEvolving;

/**
 * Decoders for Debezium's JSON events, with or without their schema.
 *
 * <p>The ops {@code c} and {@code r} give an insert, {@code u} the row before and after, and {@code
 * d} a delete. Truncates follow {@code sink.truncates}. Tombstones, heartbeats, transaction
 * markers, schema change events and messages produce no change.
 *
 * <p>Without a schema, a value is read according to its declared type, or else according to the
 * existing Db2 column. If there is neither, its JSON type decides.
 */
@PublicEvolving
public final class DebeziumJson {
    private DebeziumJson() {}

    /** Returns a decoder for events as strings, with Debezium's default handling modes. */
    public static ChangeDecoder<String> ofString() {
        return builder().buildForString();
    }

    /** Returns a decoder for events as UTF-8 bytes, with Debezium's default handling modes. */
    public static ChangeDecoder<byte[]> ofBytes() {
        return builder().buildForBytes();
    }

    public static DebeziumJsonBuilder builder() {
        return new DebeziumJsonBuilder();
    }
}
