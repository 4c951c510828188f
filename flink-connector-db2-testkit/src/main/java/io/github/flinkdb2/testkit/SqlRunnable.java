// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.SQLException;

/** Work that may fail with an SQL error. */
interface SqlRunnable {
    void run() throws SQLException;

    default SqlSupplier<Boolean> asSupplier() {
        return () -> {
            run();
            return true;
        };
    }
}
