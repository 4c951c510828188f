// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.Collections;
import org.apache.flink.annotation.Internal;

/** A statement whose list of VALUES can hold any number of rows. */
@Internal
public final class MultiRowSql {
    private final String start;
    private final String row;
    private final String end;

    MultiRowSql(String start, String row, String end) {
        this.start = start;
        this.row = row;
        this.end = end;
    }

    public SqlText of(int rows) {
        return new SqlText(start + String.join(", ", Collections.nCopies(rows, row)) + end);
    }
}
