// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** A setting for the source tables whose full name matches a pattern. */
@Internal
public final class TableRule<V> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableMatcher tables;
    private final V value;

    public TableRule(String regex, V value) {
        this.tables = new TableMatcher(regex);
        this.value = value;
    }

    public TableMatcher tables() {
        return tables;
    }

    public V value() {
        return value;
    }
}
