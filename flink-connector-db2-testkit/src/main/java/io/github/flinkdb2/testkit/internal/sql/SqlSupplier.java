// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import org.apache.flink.annotation.Internal;

/** Work that gives a result or fails with an SQL error. */
@Internal
public interface SqlSupplier<T> {
    T get() throws SQLException;
}
