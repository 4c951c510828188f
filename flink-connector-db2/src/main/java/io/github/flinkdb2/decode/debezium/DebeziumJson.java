// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ChangeDecoder;
import org.apache.flink.annotation.PublicEvolving;

/**
 * Decoders for Debezium's JSON events, with or without their schema.
 *
 * <p>The ops {@code c} and {@code r} give an insert, {@code u} the row before and after, and {@code
 * d} a delete. Truncates follow {@code sink.truncates}. Tombstones, heartbeats, transaction
 * markers, schema change events and messages give nothing.
 *
 * <p>Without a schema, a value's meaning comes from a declared type, else from the existing Db2
 * column. With neither, the value is stored as JSON gives it.
 */
@PublicEvolving
public final class DebeziumJson {
    private DebeziumJson() {}

    /** For events as strings, with Debezium's default handling modes. */
    public static ChangeDecoder<String> ofString() {
        return builder().buildForString();
    }

    /** For events in UTF-8, with Debezium's default handling modes. */
    public static ChangeDecoder<byte[]> ofBytes() {
        return builder().buildForBytes();
    }

    public static DebeziumJsonBuilder builder() {
        return new DebeziumJsonBuilder();
    }
}
