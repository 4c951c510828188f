// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** The statements that set a connection up, and ask how its database is set up. */
@Internal
public final class SessionSql {
    /** Its rows are read by {@link ServerSettings#add}. */
    public static final SqlText SETTINGS =
            new SqlText("SELECT NAME, VALUE, VALUE_FLAGS FROM SYSIBMADM.DBCFG");

    private SessionSql() {}

    public static SqlText setLockTimeout(Duration timeout) {
        return new SqlText("SET CURRENT LOCK TIMEOUT " + Db2Limits.wholeSeconds(timeout));
    }
}
