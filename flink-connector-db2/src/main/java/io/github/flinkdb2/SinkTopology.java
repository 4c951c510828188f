// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import static io.github.flinkdb2.options.Db2SinkOptions.TRANSACTIONAL_ID_PREFIX;
import static io.github.flinkdb2.options.Db2SinkOptions.URL;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.runtime.JobRequirements;
import io.github.flinkdb2.internal.runtime.gate.GateOperator;
import io.github.flinkdb2.internal.runtime.route.RouteOperator;
import io.github.flinkdb2.internal.runtime.route.SinkInput;
import io.github.flinkdb2.internal.runtime.shuffle.KeyPartitioner;
import io.github.flinkdb2.internal.runtime.shuffle.WriterMessageSerializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the route stage, the shuffle and the gate in front of the writer. */
final class SinkTopology {
    private static final Logger LOG = LoggerFactory.getLogger(SinkTopology.class);

    private final Db2Sink<?> sink;
    private final SinkConfig config;
    private final StreamExecutionEnvironment env;
    private final List<SinkTransformation<?, ?>> db2Sinks = new ArrayList<>();

    /** This sink's transformation. It holds the uid and parallelism, which Flink tells no sink. */
    private final Optional<SinkTransformation<?, ?>> own;

    SinkTopology(Db2Sink<?> sink, DataStream<?> stream) {
        this.sink = sink;
        this.config = sink.config();
        this.env = stream.getExecutionEnvironment();
        for (Transformation<?> each : env.getTransformations()) {
            if (each instanceof SinkTransformation
                    && ((SinkTransformation<?, ?>) each).getSink() instanceof Db2Sink) {
                db2Sinks.add((SinkTransformation<?, ?>) each);
            }
        }
        this.own =
                db2Sinks.stream()
                        .filter(each -> each.getSink() == sink)
                        .filter(each -> each.getInputs().contains(stream.getTransformation()))
                        .findFirst();
    }

    <T> DataStream<WriterMessage> build(DataStream<T> stream, SinkInput<T> input) {
        Transformation<T> upstream = stream.getTransformation();
        JobRequirements job = new JobRequirements(env, upstream);
        job.check(config);
        checkPrefixIsUnique();
        checkOrderSurvives(upstream);
        checkParallelismIsKnown(upstream);
        boolean shuffled = !canFeedWriterDirectly(upstream, job.isBatch());
        Db2Sink<?> first = db2Sinks.isEmpty() ? sink : (Db2Sink<?>) db2Sinks.get(0).getSink();

        // Use a new, unkeyed stream: batch mode sorts a keyed one, which reorders a key's changes.
        SingleOutputStreamOperator<WriterMessage> routed =
                new DataStream<>(env, upstream)
                        .transform(
                                "Route",
                                WriterMessageSerializer.TYPE,
                                new RouteOperator<>(config, input, first.token(), shuffled));
        routed.getTransformation()
                .setParallelism(upstream.getParallelism(), upstream.isParallelismConfigured());
        chainAndName(routed, "route");

        DataStream<WriterMessage> exchanged =
                shuffled
                        ? new DataStream<>(
                                env,
                                new PartitionTransformation<>(
                                        routed.getTransformation(), new KeyPartitioner()))
                        : routed;
        SingleOutputStreamOperator<WriterMessage> gated =
                exchanged.transform(
                        "Gate",
                        WriterMessageSerializer.TYPE,
                        GateOperator.ofMessages(config, job.isBatch()));
        chainAndName(gated, "gate");
        return gated;
    }

    private void chainAndName(SingleOutputStreamOperator<WriterMessage> operator, String uid) {
        ((PhysicalTransformation<?>) operator.getTransformation())
                .setChainingStrategy(ChainingStrategy.ALWAYS);
        // Flink accepts a uid here only if the sink has one, and prefixes it with the sink's.
        if (hasUid()) {
            operator.uid(uid);
        }
    }

    private boolean hasUid() {
        return own.map(Transformation::getUid).isPresent();
    }

    /**
     * Whether the shuffle can be left out. That needs a uid, because operator ids otherwise depend
     * on chaining, and the savepoint could not be restored at another parallelism. It also rules
     * out a legacy source, whose own thread cannot wait in the gate.
     */
    private boolean canFeedWriterDirectly(Transformation<?> upstream, boolean batch) {
        ReadableConfig options = env.getConfiguration();
        boolean mayBeScaled =
                (batch && !upstream.isParallelismConfigured())
                        || options.get(JobManagerOptions.SCHEDULER)
                                == JobManagerOptions.SchedulerType.Adaptive
                        || options.getOptional(JobManagerOptions.SCHEDULER_MODE).isPresent()
                        || !options.get(PipelineOptions.PARALLELISM_OVERRIDES).isEmpty();
        return hasUid()
                && own.orElseThrow().getParallelism() == 1
                && upstream.getParallelism() == 1
                && !mayBeScaled
                && upstream.getTransitivePredecessors().stream()
                        .noneMatch(LegacySourceTransformation.class::isInstance);
    }

    private void checkPrefixIsUnique() {
        Optional<String> prefix = config.find(TRANSACTIONAL_ID_PREFIX);
        Optional<String> url = config.find(URL);
        long users =
                db2Sinks.stream()
                        .map(each -> ((Db2Sink<?>) each.getSink()).config())
                        .filter(other -> other.find(TRANSACTIONAL_ID_PREFIX).equals(prefix))
                        .filter(other -> other.find(URL).equals(url))
                        .count();
        checkArgument(
                prefix.isEmpty() || users <= 1,
                "%s sinks of this job have the sink.transactional-id-prefix '%s', and would roll"
                        + " back each other's branches. Give each its own.",
                users,
                prefix.orElse(""));
    }

    /** If the input has no parallelism, the route stage gets the sink's and may reorder rows. */
    private void checkParallelismIsKnown(Transformation<?> upstream) {
        if (upstream.getParallelism() < 0
                && !(upstream instanceof PartitionTransformation)
                && own.filter(each -> each.getParallelism() > 1).isPresent()) {
            LOG.warn(
                    "The Db2 sink has a parallelism and its input has none, so the changes of a key"
                        + " can overtake each other. Set the input's parallelism, or use keyBy.");
        }
    }

    /** Flink rebalances a union's input of another parallelism, which reorders a key's changes. */
    private static void checkOrderSurvives(Transformation<?> upstream) {
        if (upstream instanceof UnionTransformation) {
            for (Transformation<?> part : upstream.getInputs()) {
                checkArgument(
                        part instanceof PartitionTransformation
                                || part.getParallelism() == upstream.getParallelism()
                                || upstream.getParallelism() == 1,
                        "The Db2 sink's input is a union of streams of different parallelism, so"
                            + " the changes of a key could overtake each other. Give them the same"
                            + " parallelism, or use keyBy.");
                checkOrderSurvives(part);
            }
        }
    }
}
