// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.SessionFactory;
import io.github.flinkdb2.internal.runtime.PortableSink;
import io.github.flinkdb2.internal.runtime.commit.Db2CommittableSerializer;
import io.github.flinkdb2.internal.runtime.commit.Db2Committer;
import io.github.flinkdb2.internal.runtime.route.SinkInput;
import io.github.flinkdb2.internal.runtime.write.Db2Writer;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;

/**
 * Writes a stream of changes to any number of Db2 tables. The changes of a key keep the order of
 * the input, at any parallelism.
 *
 * <ul>
 *   <li>At-least-once, the default, commits each flush. After a failure the changes since the last
 *       checkpoint are written again: tables with a key then hold the correct rows, and append-only
 *       tables may hold duplicates.
 *   <li>Exactly-once commits the changes when their checkpoint completes. Until then they wait in
 *       XA transactions, or in a staging table.
 * </ul>
 *
 * <p>Give the sink a {@code uid}, so that its state survives edits to the job.
 *
 * @see Db2SinkBuilder
 */
@PublicEvolving
public final class Db2Sink<T>
        implements PortableSink<T>,
                SupportsPreWriteTopology<T>,
                SupportsCommitter<Db2Committable>,
                LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final SinkConfig config;
    private final SinkInput<T> input;
    private final String token = UUID.randomUUID().toString();

    Db2Sink(SinkConfig config, SinkInput<T> input) {
        this.config = config;
        this.input = input;
    }

    public static <T> Db2SinkBuilder<T> builder() {
        return new Db2SinkBuilder<>();
    }

    /** For the tools and adapters of this project. */
    @Internal
    public SinkConfig config() {
        return config;
    }

    String token() {
        return token;
    }

    // Flink types this step from T to T, but what reaches the writer is messages.
    @Internal
    @Override
    @SuppressWarnings("unchecked")
    public DataStream<T> addPreWriteTopology(DataStream<T> stream) {
        return (DataStream<T>) new SinkTopology(this, stream).build(stream, input);
    }

    @Internal
    @Override
    @SuppressWarnings("unchecked")
    public SinkWriter<T> createWriter(WriterInitContext context) {
        return (SinkWriter<T>) new Db2Writer(config, context);
    }

    @Internal
    @Override
    public Committer<Db2Committable> createCommitter(CommitterInitContext context) {
        return new Db2Committer(config, context);
    }

    @Internal
    @Override
    public SimpleVersionedSerializer<Db2Committable> getCommittableSerializer() {
        return new Db2CommittableSerializer();
    }

    @Internal
    @Override
    public LineageVertex getLineageVertex() {
        return new SinkLineage(config);
    }

    @Override
    public String toString() {
        return "Db2Sink(" + SessionFactory.describe(config.connection()) + ")";
    }
}
