// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import javax.net.ServerSocketFactory;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries DRDA between IBM's driver and Derby on loopback, adapting each to the other. It can cut
 * connections.
 */
final class Relay implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    /** A parameter of SYNCCTL that Derby does not know. */
    private static final int RELEASE_CONVERSATION = 0x119F;

    private static final int SQLATTR = 0x2450;

    private final ServerSocket listener;
    private final IntSupplier serverPort;
    private final UnaryOperator<String> dialect;
    private final Optional<LuwPose> pose;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final List<Cut> cuts = new CopyOnWriteArrayList<>();
    private final Set<String> statements = ConcurrentHashMap.newKeySet();

    private volatile boolean refusing;

    /** The driver knows that it talks to Derby. */
    Relay(ServerSocketFactory sockets, IntSupplier serverPort, UnaryOperator<String> dialect)
            throws IOException {
        this(sockets, serverPort, dialect, Optional.empty());
    }

    Relay(
            ServerSocketFactory sockets,
            IntSupplier serverPort,
            UnaryOperator<String> dialect,
            Optional<LuwPose> pose)
            throws IOException {
        this.pose = pose;
        this.dialect = dialect;
        this.listener = sockets.createServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        this.serverPort = serverPort;
        start(
                () -> {
                    while (!listener.isClosed()) {
                        Link link = new Link(listener.accept());
                        links.add(link);
                        start(link::run);
                    }
                });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Derby takes the password in clear text only. */
    String url() {
        return "jdbc:db2://127.0.0.1:"
                + port()
                + "/"
                + DerbyProcess.DATABASE
                + ":securityMechanism=3;";
    }

    int openConnections() {
        return links.size();
    }

    /** The SQL that the driver has sent, before translation. */
    Set<String> statements() {
        return statements;
    }

    /**
     * Cuts the connection in place of sending on the next such request, once {@code skip} have
     * passed.
     */
    Cut cutBefore(Step step, int skip) {
        return add(new Cut(step, false, skip, () -> {}));
    }

    /** The same, in place of sending on its reply. */
    Cut cutAfter(Step step, int skip) {
        return add(new Cut(step, true, skip, () -> {}));
    }

    Cut add(Cut cut) {
        cuts.add(cut);
        return cut;
    }

    /** Keeps new connections from Derby while the action runs. */
    void whileRefusing(Runnable action) {
        refusing = true;
        try {
            action.run();
        } finally {
            refusing = false;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        links.forEach(Link::close);
    }

    private static void start(ThrowingRunnable<IOException> work) {
        Thread thread =
                new Thread(
                        () -> {
                            try {
                                work.run();
                            } catch (IOException e) {
                                LOG.debug("A relayed connection ended.", e);
                            }
                        },
                        "drda-relay");
        thread.setDaemon(true);
        thread.start();
    }

    /** One driver connection and its connection to Derby. */
    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private final Optional<LuwLink> luw = pose.map(LuwLink::new);
        private volatile Cut cutAtReply;

        Link(Socket client) {
            this.client = client;
        }

        void run() throws IOException {
            try {
                if (refusing) {
                    return;
                }
                server.connect(new InetSocketAddress("127.0.0.1", serverPort.getAsInt()));
                start(() -> pump(server, client, this::reply));
                pump(client, server, this::request);
            } finally {
                close();
            }
        }

        private void pump(
                Socket from,
                Socket to,
                BiConsumerWithException<Frame, OutputStream, IOException> pass)
                throws IOException {
            try {
                to.setTcpNoDelay(true);
                DataInputStream in =
                        new DataInputStream(new BufferedInputStream(from.getInputStream()));
                OutputStream out = new BufferedOutputStream(to.getOutputStream());
                while (true) {
                    pass.accept(Frame.read(in), out);
                    if (in.available() == 0) {
                        out.flush();
                    }
                }
            } finally {
                close();
            }
        }

        private void request(Frame frame, OutputStream out) throws IOException {
            for (Frame part : luw.map(link -> link.request(frame)).orElse(List.of(frame))) {
                strikeIfDue(part);
                out.write(forDerby(part).bytes());
            }
        }

        /** Each row of an array counts as one write. */
        private void strikeIfDue(Frame frame) throws IOException {
            for (Cut cut : cuts) {
                if (Step.of(frame).filter(cut::isDueAt).isPresent()) {
                    if (!cut.isAfter()) {
                        cut.strike();
                    }
                    cutAtReply = cut;
                }
            }
        }

        private Frame forDerby(Frame frame) {
            if (frame.codePoint() == SQLATTR) {
                // WITH HOLD is the only attribute that Derby knows.
                return LuwLink.sqlOf(frame).contains("WITH HOLD")
                        ? withText(frame, "WITH HOLD")
                        : new Frame(new byte[0]);
            }
            if (frame.codePoint() == LuwLink.SQLSTT) {
                String sql = LuwLink.sqlOf(frame);
                statements.add(sql);
                return withText(frame, dialect.apply(sql));
            }
            return frame.codePoint() == Step.SYNCCTL ? frame.without(RELEASE_CONVERSATION) : frame;
        }

        /** The text is given in mixed characters. Its alternative, in single bytes, is null. */
        private Frame withText(Frame frame, String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            return frame.withContent(
                    ByteBuffer.allocate(6 + bytes.length)
                            .put((byte) 0)
                            .putInt(bytes.length)
                            .put(bytes)
                            .put((byte) -1)
                            .array());
        }

        private void reply(Frame frame, OutputStream out) throws IOException {
            if (cutAtReply != null) {
                cutAtReply.strike();
            }
            Frame reply = Outcome.inDb2Codes(frame);
            for (Frame part : luw.map(link -> link.reply(reply)).orElse(List.of(reply))) {
                out.write(part.bytes());
            }
        }

        void close() {
            IOUtils.closeAllQuietly(client, server);
            links.remove(this);
        }
    }
}
