// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.testing.Running;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The db2-sync command in a thread of the test's JVM. */
public final class InProcess extends Running {
    private final StringWriter output = new StringWriter();
    private final CompletableFuture<Void> stopRequest = new CompletableFuture<>();
    private final CompletableFuture<Integer> exit;

    private InProcess(Object... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        Db2Sync command =
                new Db2Sync(new Terminal(writer, writer, false), Map.of(), () -> stopRequest);
        String[] texts = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        exit =
                CompletableFuture.supplyAsync(
                        () -> command.execute(texts), work -> new Thread(work).start());
    }

    public static Running db2Sync(Object... arguments) {
        return new InProcess(arguments);
    }

    /** Runs a job with checkpoints that come soon. */
    public static Running job(Object... arguments) {
        return new InProcess(
                Stream.concat(
                                Stream.of("-Dexecution.checkpointing.interval=300ms"),
                                Stream.of(arguments))
                        .toArray());
    }

    @Override
    public String output() {
        return output.toString();
    }

    @Override
    protected CompletableFuture<Integer> exit() {
        return exit;
    }

    @Override
    protected void interrupt() {
        stopRequest.complete(null);
    }
}
