// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.commit.local.LocalProtocol;
import io.github.flinkdb2.internal.commit.staged.StagedProtocol;
import io.github.flinkdb2.internal.commit.staged.StagedRecovery;
import io.github.flinkdb2.internal.commit.xa.XaProtocol;
import io.github.flinkdb2.internal.commit.xa.XaRecovery;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.options.Db2SinkOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the protocol that the options ask for. */
final class WriterProtocols {
    private static final Logger LOG = LoggerFactory.getLogger(WriterProtocols.class);

    private WriterProtocols() {}

    /** A job that stages its rows may run on a server without XA, so it only warns. */
    private static void recover(XaRecovery branches, SinkConfig config) {
        try {
            branches.atStart();
        } catch (Db2SinkException e) {
            if (!config.stagesRows()) {
                throw e;
            }
            LOG.warn(
                    "XA transactions that an earlier run may have left are not rolled back. {}",
                    e.getMessage());
        }
    }

    /** It first recovers for both protocols, since the job may have used the other one before. */
    static WriterProtocol start(
            Db2Access db2,
            StagedFlush.Reader reader,
            WriterStart start,
            int subtask,
            int parallelism) {
        SinkConfig config = db2.config();
        XaRecovery branches = new XaRecovery(db2, start, subtask, parallelism);
        if (config.connection().offersXa()) {
            recover(branches, config);
        }
        if (!config.usesXa()) {
            db2.xaConnection().disconnect();
        }
        if (config.find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX).isEmpty()) {
            return new LocalProtocol(db2);
        }
        StagedRecovery staged = new StagedRecovery(db2, reader, start, subtask, parallelism);
        staged.atStart();
        if (config.stagesRows()) {
            return new StagedProtocol(config, start, subtask, staged);
        }
        return config.usesXa()
                ? new XaProtocol(db2, start, subtask, parallelism, branches)
                : new LocalProtocol(db2);
    }
}
