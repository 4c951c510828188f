// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the embedded database's rows as text. */
public final class Db2Rows {

    /** A line to add to {@link #sink}. */
    public static final String STAGED = "  sink.commit-protocol: staged\n";

    /** Each row with its values joined by {@code |}. */
    public static List<String> of(EmbeddedDb2 db2, String sql) {
        return db2.query(sql).stream()
                .map(row -> row.stream().map(Db2Rows::text).collect(Collectors.joining("|")))
                .toList();
    }

    public static String text(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : String.valueOf(value);
    }

    /** A pipeline file's sink section with exactly-once, to which more lines can be added. */
    public static String sink(String url) {
        return """
        sink:
          type: db2
          url: %s
          sink.delivery-guarantee: exactly-once
          sink.transactional-id-prefix: test
        """
                .formatted(url);
    }

    private Db2Rows() {}
}
