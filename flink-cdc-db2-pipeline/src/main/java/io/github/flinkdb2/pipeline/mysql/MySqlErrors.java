// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Adds a remedy to MySQL's and Flink CDC's errors, and stops the job if no restart can help. */
final class MySqlErrors {
    private static final int MAX_DEPTH = 100;

    /** Remedies by a part of the error's message, as the binlog client's errors have no code. */
    private static final Map<String, String> LASTING = new LinkedHashMap<>();

    static {
        String purged =
                "MySQL has purged the binlog that the job must continue from. Start again without"
                    + " the checkpoint, into empty tables, and raise binlog_expire_logs_seconds.";
        LASTING.put("is no longer available on the server", purged);
        LASTING.put("Could not find first log file name", purged);
        LASTING.put("purged binary logs containing GTIDs", purged);
        LASTING.put(
                "with the same server_uuid/server_id",
                "Another reader of MySQL's binlog uses the same server id. Give each job a"
                        + " server-id range of its own.");
        LASTING.put(
                "Access denied for user",
                "MySQL refused the login. Check username and password under source.");
        LASTING.put(
                "privilege(s) for this operation",
                "The MySQL user lacks a privilege. Run GRANT REPLICATION SLAVE, REPLICATION CLIENT"
                        + " ON *.* for it.");
        LASTING.put(
                "command denied to user",
                "The MySQL user may not read a table. Run GRANT SELECT on it.");
        LASTING.put(
                "out of sync with real database schema",
                "A table was altered after the position that scan.startup.mode starts at, so its"
                        + " older rows cannot be read. Use the mode initial.");
    }

    static RuntimeException explain(Exception failure) {
        String last = "";
        boolean fromServer = false;
        int depth = 0;
        for (Throwable link = failure;
                link != null && depth++ < MAX_DEPTH;
                link = link.getCause()) {
            if (link instanceof Db2SinkException) {
                return (Db2SinkException) link;
            }
            String message = Objects.toString(link.getMessage(), link.toString());
            last = message.lines().findFirst().orElse("");
            fromServer |= link instanceof SQLException;
        }
        for (Map.Entry<String, String> known : LASTING.entrySet()) {
            if (last.contains(known.getKey())) {
                return new BadInputException(known.getValue() + " The cause: " + last, failure);
            }
        }
        String remedy = fromServer ? " Check hostname and port under source, and the server." : "";
        return new Db2SinkException("Reading MySQL failed: " + last + remedy, failure);
    }

    private MySqlErrors() {}
}
