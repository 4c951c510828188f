// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.error.Db2SinkException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a writer's JDBC calls, one after the other. The task thread runs its mailbox while it waits
 * for a call, so that it can still make the commit that frees a lock which the call is waiting for.
 */
final class WriterIoThread {
    private static final Logger LOG = LoggerFactory.getLogger(WriterIoThread.class);

    private final ExecutorService executor =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("db2-writer-io"));
    private final MailboxExecutor mailbox;
    private final UnaryOperator<Throwable> mapFailure;

    private volatile @Nullable Throwable failure;
    private volatile boolean stopping;
    private boolean waiting;

    /** {@code mapFailure} may replace a failure with the one that the job should see. */
    WriterIoThread(MailboxExecutor mailbox, UnaryOperator<Throwable> mapFailure) {
        this.mailbox = mailbox;
        this.mapFailure = mapFailure;
    }

    /** Queues work. Its failure fails the task, even an idle one, and all later work is skipped. */
    <R> CompletableFuture<R> submit(Supplier<R> work) {
        CompletableFuture<R> result = new CompletableFuture<>();
        executor.execute(() -> complete(result, work));
        return result;
    }

    private <R> void complete(CompletableFuture<R> result, Supplier<R> work) {
        try {
            if (failure == null && !stopping) {
                result.complete(work.get());
            }
        } catch (Throwable t) {
            failure = mapFailure.apply(t);
        }
        try {
            mailbox.execute(this::rethrowFailure, "Db2 I/O has ended");
        } catch (RejectedExecutionException e) {
            LOG.debug("The task is shutting down.", e);
        }
    }

    CompletableFuture<Boolean> run(Runnable work) {
        return submit(
                () -> {
                    work.run();
                    return true;
                });
    }

    /** Queues work and waits for its result. */
    <R> R call(Supplier<R> work) {
        return await(submit(work));
    }

    <R> R await(CompletableFuture<R> result) {
        checkState(!waiting, "The writer was called while it waited.");
        waiting = true;
        try {
            while (!result.isDone()) {
                rethrowFailure();
                mailbox.yield();
            }
            return result.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Db2SinkException("The writer was interrupted while it waited for Db2.", e);
        } finally {
            waiting = false;
        }
    }

    /** Whether the task thread is inside {@link #await}, where timers also fire. */
    boolean isAwaited() {
        return waiting;
    }

    private void rethrowFailure() {
        Throwable thrown = failure;
        if (thrown != null) {
            ExceptionUtils.rethrow(thrown);
        }
    }

    /** Skips the queued work, and runs the clean-up as soon as the call under way has ended. */
    CompletableFuture<Void> stop(Runnable cleanUp) {
        stopping = true;
        CompletableFuture<Void> done = CompletableFuture.runAsync(cleanUp, executor);
        executor.shutdown();
        return done;
    }
}
