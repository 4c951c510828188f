// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The key that a {@code transform} entry gives to the tables of a pattern. */
@Internal
public final class NamedKey implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TablePattern tables;
    private final List<String> columns;

    private NamedKey(TablePattern tables, List<String> columns) {
        this.tables = tables;
        this.columns = columns;
    }

    public static NamedKey of(YamlSection transform) {
        for (String key : List.of("projection", "filter")) {
            if (transform.get(key).isPresent()) {
                throw transform.error(
                        key,
                        "db2-sync copies whole rows, so transform takes no '"
                                + key
                                + "'. Flink CDC runs such a file, with flink-cdc-db2-sink.");
            }
        }
        transform.allowOnly(List.of("source-table", "primary-keys", "description"));
        return new NamedKey(
                transform.require("source-table", TablePattern::parse),
                transform.require("primary-keys", ValueParsers.names()));
    }

    public TablePattern tables() {
        return tables;
    }

    public List<String> columns() {
        return columns;
    }
}
