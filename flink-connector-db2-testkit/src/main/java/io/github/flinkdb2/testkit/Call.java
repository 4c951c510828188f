// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.Connection;
import org.apache.flink.annotation.PublicEvolving;

/** A call to the database at which a fault can be injected. */
@PublicEvolving
public enum Call {
    /** Opening a connection. */
    CONNECT,
    /** Starting an XA transaction. */
    START,
    /** One execution, or one whole batch, of INSERT, UPDATE, DELETE or MERGE. */
    WRITE,
    /** Ending an XA transaction. */
    END,
    /** Preparing an XA transaction. */
    PREPARE,
    /** Committing an XA transaction, or {@link Connection#commit()}. */
    COMMIT,
    /** Rolling back an XA transaction, or {@link Connection#rollback()}. */
    ROLLBACK,
    /** Listing the transactions in doubt. */
    RECOVER,
    /** CREATE, DECLARE, ALTER, DROP, RENAME, COMMENT or TRUNCATE. */
    DDL,
    /** A REORG through ADMIN_CMD. */
    REORG
}
