// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** The statement that sets a connection up. */
@Internal
public final class SessionSql {
    private SessionSql() {}

    public static SqlText setLockTimeout(Duration timeout) {
        return new SqlText("SET CURRENT LOCK TIMEOUT " + Db2Limits.wholeSeconds(timeout));
    }
}
