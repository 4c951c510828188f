// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.SQLException;

/** Work that gives a result or fails with an SQL error. */
interface SqlSupplier<T> {
    T get() throws SQLException;
}
