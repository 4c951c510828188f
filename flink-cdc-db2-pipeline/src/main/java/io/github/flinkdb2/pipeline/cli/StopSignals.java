// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Catches Ctrl-C and {@code kill}. A shutdown hook would run alongside Flink's hooks, which close
 * the cluster while the job is still committing. The JDK keeps {@code sun.misc.Signal} for this
 * use. It is called by reflection, since no compiler option silences the warning about it.
 */
final class StopSignals {
    private static final int INTERRUPTED = 130;

    /** Completes at the first signal. A second one ends the process. */
    static Future<?> firstInterrupt() {
        CompletableFuture<Boolean> heard = new CompletableFuture<>();
        InvocationHandler onSignal =
                (proxy, method, arguments) -> {
                    if (!heard.complete(true)) {
                        Runtime.getRuntime().halt(INTERRUPTED);
                    }
                    return null;
                };
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            ClassLoader loader = StopSignals.class.getClassLoader();
            Object handler = Proxy.newProxyInstance(loader, new Class<?>[] {handlerType}, onSignal);
            for (String name : List.of("INT", "TERM")) {
                Object signal = signalType.getConstructor(String.class).newInstance(name);
                signalType
                        .getMethod("handle", signalType, handlerType)
                        .invoke(null, signal, handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM does not let db2-sync hear Ctrl-C.", e);
        }
        return heard;
    }

    private StopSignals() {}
}
