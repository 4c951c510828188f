// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkState;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.TwoPhaseCommittingSink;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.apache.flink.cdc.runtime.operators.sink.DataSinkWriterOperatorFactory;
import org.apache.flink.cdc.runtime.partitioning.BatchRegularPrePartitionOperator;
import org.apache.flink.cdc.runtime.partitioning.DistributedPrePartitionOperator;
import org.apache.flink.cdc.runtime.partitioning.EventPartitioner;
import org.apache.flink.cdc.runtime.partitioning.PartitioningEvent;
import org.apache.flink.cdc.runtime.partitioning.PartitioningEventKeySelector;
import org.apache.flink.cdc.runtime.partitioning.PostPartitionProcessor;
import org.apache.flink.cdc.runtime.partitioning.RegularPrePartitionOperator;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.cdc.runtime.typeutils.PartitioningEventTypeInfo;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.WithPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;

/**
 * What a YAML file says, wired from Flink CDC's own operators. Its composer would do that, but is
 * not published as an artifact.
 */
final class Pipeline {
    /** The three jobs that the composer can build. */
    enum Topology {
        REGULAR,
        DISTRIBUTED,
        BATCH
    }

    private static final String SCHEMA_OPERATOR_UID = "$$_schema_operator_$$";

    final Map<String, String> sink = new HashMap<>();
    final List<RouteRule> routes = new ArrayList<>();
    final Set<SchemaChangeEventType> schemaChanges = EnumSet.allOf(SchemaChangeEventType.class);
    SchemaChangeBehavior behavior = SchemaChangeBehavior.EVOLVE;
    Topology topology = Topology.REGULAR;
    int parallelism = 4;

    /** Flink CDC's default, for which its parser leaves out two kinds of change. */
    void lenient() {
        behavior = SchemaChangeBehavior.LENIENT;
        schemaChanges.removeAll(
                Set.of(SchemaChangeEventType.DROP_TABLE, SchemaChangeEventType.TRUNCATE_TABLE));
    }

    void compose(StreamExecutionEnvironment env, Binlog source) {
        env.setParallelism(parallelism);
        env.setRuntimeMode(
                topology == Topology.BATCH
                        ? RuntimeExecutionMode.BATCH
                        : RuntimeExecutionMode.STREAMING);
        DataSink dataSink = createSink();
        DataStream<Event> events = evolveAndPartition(source.stream(env), dataSink);
        write(events, ((FlinkSinkProvider) dataSink.getEventSinkProvider()).getSink());
    }

    private DataSink createSink() {
        DataSinkFactory factory =
                (DataSinkFactory)
                        ServiceLoader.load(Factory.class).stream()
                                .map(ServiceLoader.Provider::get)
                                .filter(each -> each.identifier().equals("db2"))
                                .findFirst()
                                .orElseThrow();
        return factory.createDataSink(
                new FactoryHelper.DefaultContext(
                        org.apache.flink.cdc.common.configuration.Configuration.fromMap(sink),
                        new org.apache.flink.cdc.common.configuration.Configuration()
                                .set(
                                        org.apache.flink.cdc.common.pipeline.PipelineOptions
                                                .PIPELINE_SCHEMA_CHANGE_BEHAVIOR,
                                        behavior),
                        getClass().getClassLoader()));
    }

    private DataStream<Event> evolveAndPartition(DataStream<Event> events, DataSink dataSink) {
        MetadataApplier applier =
                dataSink.getMetadataApplier().setAcceptedSchemaEvolutionTypes(schemaChanges);
        HashFunctionProvider<DataChangeEvent> hashes =
                dataSink.getDataChangeEventHashFunctionProvider(parallelism);
        if (topology == Topology.DISTRIBUTED) {
            return shuffle(events, new DistributedPrePartitionOperator(parallelism, hashes))
                    .transform(
                            "SchemaMapper",
                            new EventTypeInfo(),
                            SchemaOperators.distributed(applier, routes, behavior))
                    .uid(SCHEMA_OPERATOR_UID);
        }
        boolean batch = topology == Topology.BATCH;
        SingleOutputStreamOperator<Event> evolved =
                batch
                        ? events.transform(
                                "SchemaBatchOperator",
                                new EventTypeInfo(),
                                SchemaOperators.batch(applier, routes))
                        : events.transform(
                                "SchemaOperator",
                                new EventTypeInfo(),
                                SchemaOperators.regular(applier, routes, behavior));
        return shuffle(
                        evolved.uid(SCHEMA_OPERATOR_UID),
                        batch
                                ? new BatchRegularPrePartitionOperator(parallelism, hashes)
                                : new RegularPrePartitionOperator(
                                        OperatorIds.of(SCHEMA_OPERATOR_UID), parallelism, hashes))
                .map(new PostPartitionProcessor(), new EventTypeInfo())
                .uid("post-partition");
    }

    private static DataStream<PartitioningEvent> shuffle(
            DataStream<Event> events, OneInputStreamOperator<Event, PartitioningEvent> operator) {
        return events.transform("PrePartition", new PartitioningEventTypeInfo(), operator)
                .uid("pre-partition")
                .partitionCustom(new EventPartitioner(), new PartitioningEventKeySelector());
    }

    /** The casts are the composer's conditions: a sink that fails them would never commit. */
    @SuppressWarnings({"unchecked", "deprecation"})
    private <C> void write(DataStream<Event> events, Sink<Event> eventSink) {
        boolean batch = topology == Topology.BATCH;
        TypeInformation<CommittableMessage<C>> committables =
                CommittableMessageTypeInfo.of(() -> serializerOf(eventSink));
        ((WithPreWriteTopology<Event>) eventSink)
                .addPreWriteTopology(events)
                .transform(
                        "Sink Writer",
                        committables,
                        new DataSinkWriterOperatorFactory<>(
                                eventSink, batch, OperatorIds.of(SCHEMA_OPERATOR_UID)))
                .uid("sink-writer")
                .transform(
                        "Sink Committer",
                        committables,
                        new CommitterOperatorFactory<>(
                                (TwoPhaseCommittingSink<Event, C>) eventSink, batch, true))
                .uid("sink-committer");
    }

    /** Flink CDC 3.5 needs the method to be declared by the sink's own, public class. */
    @SuppressWarnings("unchecked")
    private static <C> SimpleVersionedSerializer<C> serializerOf(Sink<Event> eventSink) {
        try {
            checkState(java.lang.reflect.Modifier.isPublic(eventSink.getClass().getModifiers()));
            return (SimpleVersionedSerializer<C>)
                    eventSink
                            .getClass()
                            .getDeclaredMethod("getCommittableSerializer")
                            .invoke(eventSink);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
