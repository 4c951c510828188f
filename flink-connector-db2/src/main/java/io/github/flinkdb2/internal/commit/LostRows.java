// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies {@code sink.fail-on-lost-branch} to rows that a checkpoint holds and Db2 does not. */
@Internal
public final class LostRows {
    private static final Logger LOG = LoggerFactory.getLogger(LostRows.class);

    private LostRows() {}

    public static void report(SinkConfig config, String loss) {
        if (config.get(Db2SinkOptions.FAIL_ON_LOST_BRANCH)) {
            throw new BadInputException(
                    loss
                            + " Restore from an earlier checkpoint or load the tables again; or set"
                            + " sink.fail-on-lost-branch to false to go on without them.");
        }
        LOG.warn(loss);
    }
}
