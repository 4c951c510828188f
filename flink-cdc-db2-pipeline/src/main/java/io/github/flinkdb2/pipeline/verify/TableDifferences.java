// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.verify;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** How one Db2 table compares with its source tables. */
@Internal
public final class TableDifferences {
    private static final int SAMPLES = 5;

    /** The ways in which a key can differ. */
    public enum Kind {
        MISSING,
        EXTRA,
        CHANGED
    }

    private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    private final Map<Kind, List<String>> samples = new EnumMap<>(Kind.class);
    long sourceRows;
    long targetRows;

    void add(Kind kind, String sample) {
        if (counts.merge(kind, 1L, Long::sum) <= SAMPLES) {
            samples.computeIfAbsent(kind, unused -> new ArrayList<>()).add(sample);
        }
    }

    public long sourceRows() {
        return sourceRows;
    }

    public long targetRows() {
        return targetRows;
    }

    public long count(Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    public List<String> samples(Kind kind) {
        return samples.getOrDefault(kind, List.of());
    }
}
