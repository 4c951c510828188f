// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import org.apache.flink.util.function.ThrowingRunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds latency on loopback, and counts round trips. It holds back the first bytes that a client
 * sends after a reply, so a long request waits once, as on a network.
 */
final class DelayRelay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DelayRelay.class);

    private final ServerSocket listener;
    private final AtomicLong roundTrips = new AtomicLong();
    private volatile long delayNanos;

    DelayRelay(int serverPort) throws IOException {
        InetAddress loopback = InetAddress.getByName(ServerProcess.LOOPBACK);
        listener = new ServerSocket(0, 256, loopback);
        start(() -> accept(loopback, serverPort));
    }

    int port() {
        return listener.getLocalPort();
    }

    void setDelay(Duration delay) {
        delayNanos = delay.toNanos();
    }

    long roundTrips() {
        return roundTrips.get();
    }

    private void accept(InetAddress serverHost, int serverPort) throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket server = new Socket(serverHost, serverPort);
            AtomicBoolean replied = new AtomicBoolean(true);
            start(() -> pump(server, client, () -> replied.set(true)));
            start(() -> pump(client, server, () -> delayIfNewRequest(replied)));
        }
    }

    private void delayIfNewRequest(AtomicBoolean replied) {
        if (replied.getAndSet(false)) {
            roundTrips.incrementAndGet();
            LockSupport.parkNanos(delayNanos);
        }
    }

    private static void pump(Socket from, Socket to, Runnable beforeSending) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            OutputStream out = to.getOutputStream();
            byte[] bytes = new byte[1 << 16];
            for (int read = in.read(bytes); read >= 0; read = in.read(bytes)) {
                acknowledgeAtOnce(from);
                beforeSending.run();
                out.write(bytes, 0, read);
            }
        }
    }

    /**
     * H2 holds back the end of a long message until its start is acknowledged, which Linux would
     * put off for 40 ms. That would be a far longer delay than the one that is to be measured.
     */
    private static void acknowledgeAtOnce(Socket socket) throws IOException {
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK)) {
            socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
        }
    }

    private static void start(ThrowingRunnable<IOException> work) {
        Thread thread = new Thread(() -> runUntilClosed(work), "delay-relay");
        thread.setDaemon(true);
        thread.start();
    }

    private static void runUntilClosed(ThrowingRunnable<IOException> work) {
        try {
            work.run();
        } catch (IOException e) {
            LOG.debug("A relayed connection ended.", e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
