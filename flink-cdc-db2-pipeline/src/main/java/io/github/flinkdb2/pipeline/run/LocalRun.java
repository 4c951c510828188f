// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.scheduler.exceptionhistory.RootExceptionHistoryEntry;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One run of a job in this process, until it finishes, fails or is asked to stop. */
@Internal
public final class LocalRun {
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration STOP_TIMEOUT = Duration.ofMinutes(2);

    private final StateDirectory state;
    private final Terminal terminal;
    private final Future<?> stopRequest;
    private final JobMetrics metrics = new JobMetrics();
    private long lastFailureTime;
    private boolean drains;

    public LocalRun(StateDirectory state, Terminal terminal, Future<?> stopRequest) {
        this.state = state;
        this.terminal = terminal;
        this.stopRequest = stopRequest;
    }

    /** Whether a stop first ends the input, as {@code flink stop --drain} does. */
    public LocalRun draining(boolean drain) {
        drains = drain;
        return this;
    }

    public JobMetrics metrics() {
        return metrics;
    }

    /** Returns true if the job read its source to the end, and false if it was stopped. */
    public boolean run(SyncJob<?> job) throws Exception {
        Configuration options = job.flinkOptions();
        options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, state.uri());
        options.set(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);

        Optional<String> checkpoint = state.newest();
        if (checkpoint.isPresent()) {
            terminal.tell("Resuming from " + checkpoint.get());
            options.set(StateRecoveryOptions.SAVEPOINT_PATH, checkpoint.get());
        }
        JobGraph graph = compile(job, options);
        metrics.reportFrom(options);
        try (metrics;
                EmbeddedFlink flink = new EmbeddedFlink(options, graph.getMaximumParallelism())) {
            flink.start();
            flink.submitJob(graph).get();
            boolean finished = watch(flink, graph.getJobID());
            // A job whose events were all bad must be able to run again.
            if (finished && !metrics.wereAllBad()) {
                state.markFinished();
            }
            return finished;
        } finally {
            terminal.showStatus(List.of());
        }
    }

    private static JobGraph compile(SyncJob<?> job, Configuration options) {
        try {
            StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
            job.addTo(env);
            return env.getStreamGraph().getJobGraph();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()), e);
        }
    }

    private boolean watch(EmbeddedFlink flink, JobID job) throws Exception {
        CompletableFuture<JobResult> result = flink.requestJobResult(job);
        ProgressDisplay progress = new ProgressDisplay(terminal, metrics);
        long start = System.nanoTime();
        boolean stopped = false;
        while (!isDoneWithinTick(result)) {
            progress.update(Duration.ofNanos(System.nanoTime() - start));
            if (flink.getJobStatus(job).get() == JobStatus.RESTARTING) {
                tellOfRestart(flink, job);
            }
            if (stopRequest.isDone() && !stopped) {
                stopped = stop(flink, job, result);
            }
        }
        if (!result.get().isSuccess()) {
            throw new JobExecutionException(
                    job, "The job failed.", result.get().getSerializedThrowable().orElse(null));
        }
        return !stopped;
    }

    private static boolean isDoneWithinTick(Future<?> result)
            throws ExecutionException, InterruptedException {
        try {
            result.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException stillRunning) {
            return false;
        }
    }

    private void tellOfRestart(EmbeddedFlink flink, JobID job)
            throws ExecutionException, InterruptedException {
        for (RootExceptionHistoryEntry failure : flink.failures(job)) {
            if (failure.getTimestamp() > lastFailureTime) {
                lastFailureTime = failure.getTimestamp();
                terminal.tell(
                        "Restarting from the last checkpoint: "
                                + FailureMessage.describe(failure.getException()));
            }
        }
    }

    /**
     * Stops with a savepoint, which commits all prepared transactions, as a cancel would not. Flink
     * refuses while tasks start or restart, so this retries. Returns false if the job ended first.
     */
    private boolean stop(EmbeddedFlink flink, JobID job, Future<JobResult> result)
            throws Exception {
        terminal.tell("Stopping with a savepoint. A second Ctrl-C does not wait for it.");
        long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
        while (!isDoneWithinTick(result)) {
            try {
                flink.stopWithSavepoint(job, state.uri(), drains, SavepointFormatType.CANONICAL)
                        .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                return true;
            } catch (ExecutionException | TimeoutException e) {
                if (System.nanoTime() - deadline >= 0) {
                    throw new Db2SinkException(
                            "The job did not stop within "
                                    + STOP_TIMEOUT.toMinutes()
                                    + " minutes, and was cancelled. Run it again to settle its"
                                    + " transactions, or list them with db2-sync transactions.",
                            e);
                }
            }
        }
        return false;
    }
}
