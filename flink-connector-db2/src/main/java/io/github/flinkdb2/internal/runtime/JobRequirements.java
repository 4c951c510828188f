// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/** Refuses a job in which exactly-once could never commit, or could not be guaranteed. */
@Internal
public final class JobRequirements {
    private final StreamExecutionEnvironment env;
    private final boolean bounded;

    public JobRequirements(StreamExecutionEnvironment env, Transformation<?> input) {
        this.env = env;
        this.bounded = isBounded(input);
    }

    private static boolean isBounded(Transformation<?> stream) {
        return stream.getTransitivePredecessors().stream()
                .filter(WithBoundedness.class::isInstance)
                .allMatch(each -> ((WithBoundedness) each).getBoundedness() == Boundedness.BOUNDED);
    }

    public boolean isBatch() {
        RuntimeExecutionMode mode = env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE);
        return mode == RuntimeExecutionMode.BATCH
                || (mode == RuntimeExecutionMode.AUTOMATIC
                        && bounded
                        && env.getTransformations().stream().allMatch(JobRequirements::isBounded));
    }

    public void check(SinkConfig config) {
        CheckpointConfig checkpoints = env.getCheckpointConfig();
        if (!config.isExactlyOnce() || isBatch()) {
            return;
        } else if (!checkpoints.isCheckpointingEnabled()) {
            checkArgument(
                    bounded,
                    "Exactly-once commits when a checkpoint completes, and this unbounded job takes"
                            + " none. Set execution.checkpointing.interval.");
            return;
        }
        checkArgument(
                checkpoints.getCheckpointingConsistencyMode() == CheckpointingMode.EXACTLY_ONCE,
                "Exactly-once needs execution.checkpointing.mode EXACTLY_ONCE. Set that, or choose"
                        + " at-least-once for the sink.");
        checkArgument(
                !bounded
                        || env.getConfiguration()
                                .get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH),
                "Exactly-once commits the last rows of a bounded input at a final checkpoint."
                        + " Enable %s.",
                CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key());
        checkArgument(
                !config.usesXa()
                        || checkpoints.getCheckpointInterval()
                                < config.get(Db2SinkOptions.TRANSACTION_TIMEOUT).toMillis(),
                "A branch stays open for a checkpoint interval, so sink.transaction-timeout must be"
                        + " above execution.checkpointing.interval.");
    }
}
