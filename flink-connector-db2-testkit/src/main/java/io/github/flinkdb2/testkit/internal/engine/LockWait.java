// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.storage.H2Storage;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** One wait for a lock. It ends at the connection's lock timeout, or when the connection drops. */
final class LockWait {

    private final ClientLink link;
    private final long start = System.nanoTime();

    LockWait(ClientLink link) {
        this.link = link;
    }

    /** Waits briefly between two attempts to get the lock. */
    void pause() throws SQLException {
        link.checkAlive();
        int seconds = link.lockTimeoutSeconds;
        if (seconds >= 0 && System.nanoTime() - start >= TimeUnit.SECONDS.toNanos(seconds)) {
            throw SqlCode.LOCK_TIMEOUT.error("68");
        }
        link.database.branches.expire();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(H2Storage.LOCK_POLL_MILLIS) / 2);
    }

    void until(BooleanSupplier granted) throws SQLException {
        while (!granted.getAsBoolean()) {
            pause();
        }
    }
}
