// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import io.github.flinkdb2.internal.commit.CommitProtocol;
import io.github.flinkdb2.internal.commit.local.LocalProtocol;
import io.github.flinkdb2.internal.commit.xa.XaProtocol;
import io.github.flinkdb2.internal.commit.xa.XaRecovery;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterStart;
import org.apache.flink.annotation.Internal;

/** Starts the protocol that the options ask for. */
@Internal
public final class CommitProtocols {
    private CommitProtocols() {}

    public static CommitProtocol start(
            Db2Access db2, WriterStart start, int subtask, int parallelism) {
        XaRecovery recovery = new XaRecovery(db2, start, subtask, parallelism);
        // The job may have used XA before this start, even if it does not use XA any more.
        if (db2.config().connection().offersXa()) {
            recovery.atStart();
        }
        if (db2.config().usesXa()) {
            return new XaProtocol(db2, start, subtask, parallelism, recovery);
        }
        db2.xaConnection().disconnect();
        return new LocalProtocol(db2);
    }
}
