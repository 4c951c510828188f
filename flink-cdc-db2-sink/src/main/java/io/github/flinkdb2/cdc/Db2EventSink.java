// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.runtime.JobRequirements;
import io.github.flinkdb2.internal.runtime.PortableSink;
import io.github.flinkdb2.internal.runtime.commit.Db2CommittableSerializer;
import io.github.flinkdb2.internal.runtime.commit.Db2Committer;
import io.github.flinkdb2.internal.runtime.gate.GateOperator;
import io.github.flinkdb2.internal.runtime.write.Db2Writer;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.Locale;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.TwoPhaseCommittingSink;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.WithPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

/**
 * Puts the route stage and the gate behind Flink CDC's own shuffle. Flink CDC looks for exactly
 * these two interfaces, and calls {@link #getCommittableSerializer} by reflection, so the class is
 * public.
 */
@Internal
@SuppressWarnings("deprecation")
public final class Db2EventSink
        implements PortableSink<Event>,
                TwoPhaseCommittingSink<Event, Db2Committable>,
                WithPreWriteTopology<Event> {
    private static final long serialVersionUID = 1L;

    private final PipelineSettings settings;

    Db2EventSink(PipelineSettings settings) {
        this.settings = settings;
    }

    @Override
    public DataStream<Event> addPreWriteTopology(DataStream<Event> events) {
        StreamExecutionEnvironment env = events.getExecutionEnvironment();
        SchemaStage schemaStage = SchemaStage.before(events);
        settings.setRoutes(schemaStage.routes);
        settings.check();
        JobRequirements job = new JobRequirements(env, events.getTransformation());
        job.check(settings.config());
        checkArgument(
                env.isChainingEnabled(),
                "The Db2 sink's operators must share a thread under Flink CDC. Set"
                        + " pipeline.operator-chaining.enabled to true.");

        DataStream<Event> routed =
                chain(events, "Route", new EventRouteOperator(settings, schemaStage));
        GateOperator<Event> gate =
                new GateOperator<>(settings.config(), new MessageEvent.Wrapping(), job.isBatch());
        return chain(routed, "Gate", gate);
    }

    private static DataStream<Event> chain(
            DataStream<Event> input, String name, OneInputStreamOperator<Event, Event> operator) {
        SingleOutputStreamOperator<Event> output =
                input.transform(name, new ChainedEventTypeInfo(), operator)
                        .uid("db2-" + name.toLowerCase(Locale.ROOT));
        ((PhysicalTransformation<?>) output.getTransformation())
                .setChainingStrategy(ChainingStrategy.ALWAYS);
        return output;
    }

    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
        return new EventWriter(new Db2Writer(settings.config(), context));
    }

    @Override
    public Committer<Db2Committable> createCommitter(CommitterInitContext context) {
        return new Db2Committer(settings.config(), context);
    }

    @Override
    public Committer<Db2Committable> createCommitter() {
        throw new UnsupportedOperationException("Pass a CommitterInitContext.");
    }

    @Override
    public SimpleVersionedSerializer<Db2Committable> getCommittableSerializer() {
        return new Db2CommittableSerializer();
    }
}
