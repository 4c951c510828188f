// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.consumer.InputGate;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;

/** Runs a {@link ChangeRouter} on each subtask of the sink's input. */
@Internal
public final class RouteOperator<T> extends AbstractStreamOperator<WriterMessage>
        implements OneInputStreamOperator<T, WriterMessage>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    /** The wait for an UPDATE_AFTER is counted in ticks, so that a stall adds only one. */
    private static final int TICKS = 10;

    private final SinkConfig config;
    private final SinkInput<T> input;
    private final String jobToken;
    private final boolean shuffled;

    @SuppressWarnings("NullAway.Init") // Flink sets these up before it calls anything else.
    private transient RouteStateStore store;

    @SuppressWarnings("NullAway.Init")
    private transient ChangeRouter<T> router;

    private transient boolean timerSet;

    /**
     * @param jobToken distinguishes this job from another that has the same fixed Flink job id
     * @param shuffled false if the operator feeds a single writer, with no shuffle between them
     */
    public RouteOperator(SinkConfig config, SinkInput<T> input, String jobToken, boolean shuffled) {
        this.config = config;
        this.input = input;
        this.jobToken = jobToken;
        this.shuffled = shuffled;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        String newRunId = jobToken + "/" + getRuntimeContext().getJobInfo().getJobId();
        store = new RouteStateStore(context, getRuntimeContext().getTaskInfo(), newRunId);
    }

    @Override
    public void open() throws Exception {
        super.open();
        if (!shuffled && getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks() > 1) {
            throw new BadInputException(
                    "The Db2 sink was planned for parallelism 1 and has been scaled since. Submit"
                            + " the job again with the new parallelism.");
        }
        StreamRecord<WriterMessage> reused = new StreamRecord<>(null);
        Consumer<WriterMessage> out = message -> output.collect(reused.replace(message));
        int channels =
                Arrays.stream(getContainingTask().getEnvironment().getAllInputGates())
                        .mapToInt(InputGate::getNumberOfInputChannels)
                        .sum();
        router =
                new ChangeRouter<>(
                        config, input, store.state(), channels > 1, getMetricGroup(), out);
        watchWaitingHalves();
    }

    @Override
    public void processElement(StreamRecord<T> element) {
        router.route(element.getValue());
        watchWaitingHalves();
    }

    private void watchWaitingHalves() {
        if (timerSet || !router.holdsRow()) {
            return;
        }
        timerSet = true;
        long tick = config.get(Db2SinkOptions.UPDATE_AFTER_TIMEOUT).toMillis() / TICKS;
        long due = getProcessingTimeService().getCurrentProcessingTime() + tick;
        getProcessingTimeService().registerTimer(due, time -> tick());
    }

    /** Under back pressure the second half may be waiting upstream, so that time does not count. */
    private void tick() {
        timerSet = false;
        if (Arrays.stream(getContainingTask().getEnvironment().getAllWriters())
                .allMatch(ResultPartitionWriter::isAvailable)) {
            router.ageHalves(TICKS);
        }
        watchWaitingHalves();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        super.prepareSnapshotPreBarrier(checkpointId);
        router.prepareBarrier(checkpointId);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        store.snapshot();
    }

    @Override
    public void endInput() {
        router.end();
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(router, super::close);
    }
}
