// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import org.apache.flink.annotation.Internal;

/** Work that may fail with an SQL error. */
@Internal
public interface SqlRunnable {
    void run() throws SQLException;

    default SqlSupplier<Boolean> asSupplier() {
        return () -> {
            run();
            return true;
        };
    }
}
