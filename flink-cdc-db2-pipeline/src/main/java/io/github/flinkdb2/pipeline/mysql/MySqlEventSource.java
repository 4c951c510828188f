// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Flink CDC's {@link MySqlSource}, inside a {@link MySqlEnumerator} and a {@link MySqlReader}. */
final class MySqlEventSource implements Source<MySqlEvent, MySqlSplit, EnumeratorState> {
    private static final long serialVersionUID = 1L;

    private final MySqlSettings settings;

    MySqlEventSource(MySqlSettings settings) {
        this.settings = settings;
    }

    @Override
    public Boundedness getBoundedness() {
        return settings.config().getStartupOptions().isSnapshotOnly()
                ? Boundedness.BOUNDED
                : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<MySqlEvent, MySqlSplit> createReader(SourceReaderContext context)
            throws Exception {
        return new MySqlReader(settings, context);
    }

    @Override
    public SplitEnumerator<MySqlSplit, EnumeratorState> createEnumerator(
            SplitEnumeratorContext<MySqlSplit> context) {
        return new MySqlEnumerator(settings, context, null);
    }

    @Override
    public SplitEnumerator<MySqlSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<MySqlSplit> context, EnumeratorState state) {
        return new MySqlEnumerator(settings, context, state);
    }

    @Override
    public SimpleVersionedSerializer<MySqlSplit> getSplitSerializer() {
        return MySqlSplitSerializer.INSTANCE;
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer();
    }
}
