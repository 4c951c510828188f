// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.internal.field.BinaryEncoding;
import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** How Debezium was told to write binary values. */
@PublicEvolving
public enum BinaryHandlingMode {
    /** As bytes, which JSON carries in base64. */
    BYTES,
    BASE64,
    BASE64_URL_SAFE,
    HEX;

    BinaryEncoding encoding() {
        return BinaryEncoding.valueOf(name());
    }

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
