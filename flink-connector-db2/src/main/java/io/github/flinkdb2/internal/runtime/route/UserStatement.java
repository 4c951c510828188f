// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.StatementBinder;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** One of the user's own statements, as the builder was given it. */
@Internal
public final class UserStatement<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    final String sql;
    final StatementBinder<T> binder;

    /** The positions, from 0, of the parameters that identify the row that the statement locks. */
    final int[] key;

    public UserStatement(String sql, StatementBinder<T> binder, int[] key) {
        this.sql = sql;
        this.binder = binder;
        this.key = key;
    }
}
