// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.driver.LuwPose.ArrayInput;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Translates one connection between the DRDA of Db2 for Linux, UNIX and Windows and Derby's older
 * one. Derby has no array input, so it runs each row alone. One thread brings the requests, and
 * another the replies.
 */
final class LuwLink {

    static final int SQLSTT = 0x2414;

    private static final int EXCSATRD = 0x1443;
    private static final int ACCRDB = 0x2001;
    private static final int ACCRDBRM = 0x2201;

    private static final int SQLERRRM = 0x2213;

    private static final int TYPDEFOVR = 0x0035;
    private static final int PRDID = 0x112E;
    private static final int SRVCLSNM = 0x1147;
    private static final int SRVRLSLV = 0x115A;
    private static final int MGRLVLLS = 0x1404;
    private static final int MONITOR = 0x1900;
    private static final int RTNSETSTT = 0x210E;
    private static final int PKGNAMCSN = 0x2113;
    private static final int CRRTKN = 0x2135;
    private static final int NBRROW = 0x213A;

    private static final int ATMIND = 0x2159;

    /** They ask for forms of results that Derby lacks. The driver also reads the plain form. */
    private static final int[] NEWER_QUERY_OPTIONS = {0x2134, 0x2136, 0x2137, 0x2147, 0x214B};

    private static final int SQLAM = 0x2407;
    private static final short SQLAM_LEVEL = 11;
    private static final int NOT_ATOMIC = 1;
    private static final Charset EBCDIC = Charset.forName("Cp500");

    /** UTF-8 and UTF-16 as the driver names them, without its code page for XML. */
    private static final byte[] CODE_PAGES =
            HexFormat.of().parseHex("0006119c04b80006119d04b00006119e04b8");

    /** A command whose reply is due. */
    private record Awaited(int correlator, Optional<ArrayInput> array) {}

    private final LuwPose pose;
    private final Queue<Awaited> awaited = new ConcurrentLinkedQueue<>();
    private final Map<ByteBuffer, String> sqlOfSection = new HashMap<>();
    private final List<Frame> command = new ArrayList<>();
    private final List<Frame> reply = new ArrayList<>();
    private int executionsAnswered;

    LuwLink(LuwPose pose) {
        this.pose = pose;
    }

    /** The text follows a null indicator and its length. */
    static String sqlOf(Frame statement) {
        byte[] content = statement.content();
        return new String(content, 5, ByteBuffer.wrap(content).getInt(1), StandardCharsets.UTF_8);
    }

    /** Returns nothing until the command is complete, and then all the frames for Derby. */
    List<Frame> request(Frame frame) {
        command.add(frame);
        if (frame.codePoint() == SQLSTT) {
            command.get(0)
                    .parameter(PKGNAMCSN)
                    .ifPresent(section -> sqlOfSection.put(section, sqlOf(frame)));
        }
        if (!frame.endsCommand()) {
            return List.of();
        }
        Frame head = command.get(0);
        InputRows input = new InputRows(command.subList(1, command.size()));
        command.clear();
        Optional<ArrayInput> array = arrayOf(head, input);
        array.ifPresent(pose::received);
        awaited.add(new Awaited(head.correlator(), array));

        Frame plainHead = forDerby(head);
        List<Frame> frames = new ArrayList<>();
        for (int row = 0; row < input.rows().size(); row++) {
            List<Frame> execution = new ArrayList<>();
            execution.add(plainHead);
            execution.addAll(input.rows().get(row));
            frames.addAll(
                    Frame.sequence(
                            execution,
                            head.correlator(),
                            row < input.rows().size() - 1 ? frame.chained() : frame));
        }
        return frames;
    }

    /** Derby refuses parameters that it does not know, and insists on a correlation token. */
    private static Frame forDerby(Frame head) {
        return head.codePoint() == ACCRDB
                ? head.with(TYPDEFOVR, CODE_PAGES)
                        .with(CRRTKN, "NF000001.RELAY00000".getBytes(StandardCharsets.US_ASCII))
                : head.without(MONITOR, RTNSETSTT, NBRROW, ATMIND).without(NEWER_QUERY_OPTIONS);
    }

    private Optional<ArrayInput> arrayOf(Frame head, InputRows input) {
        if (head.codePoint() != Step.EXCSQLSTT || head.parameter(NBRROW).isEmpty()) {
            return Optional.empty();
        }
        int rows = head.parameter(NBRROW).orElseThrow().getInt();
        checkState(
                rows == input.rows().size(),
                "The array announces %s rows, but has %s.",
                rows,
                input.rows().size());
        String sql = sqlOfSection.get(head.parameter(PKGNAMCSN).orElseThrow());
        return Optional.of(
                new ArrayInput(sql, rows, head.firstByteOf(ATMIND) != NOT_ATOMIC, input.types()));
    }

    /** Returns nothing until Derby has answered for each row, and then one reply for the driver. */
    List<Frame> reply(Frame frame) {
        reply.add(asFromDb2(frame));
        Awaited due = awaited.element();
        int executions = due.array().map(ArrayInput::rows).orElse(1);
        if (!frame.endsCommand() || (++executionsAnswered < executions && !frame.endsChain())) {
            return List.of();
        }
        List<Frame> frames = due.array().map(this::answerTo).orElse(List.copyOf(reply));
        reply.clear();
        executionsAnswered = 0;
        awaited.remove();
        if (frame.endsChain()) {
            // After a severe error Derby skips the rest of the chain.
            awaited.clear();
        }
        return Frame.sequence(frames, due.correlator(), frame);
    }

    /** The driver takes messages first, and then one outcome for each row. */
    private List<Frame> answerTo(ArrayInput array) {
        Map<Boolean, List<Frame>> isOutcome =
                reply.stream()
                        .filter(frame -> frame.codePoint() != SQLERRRM)
                        .collect(
                                Collectors.partitioningBy(
                                        frame -> frame.codePoint() == Outcome.SQLCARD));
        List<Frame> frames = new ArrayList<>(isOutcome.get(false));
        frames.addAll(pose.answer(array, isOutcome.get(true)));
        return frames;
    }

    private Frame asFromDb2(Frame frame) {
        return switch (frame.codePoint()) {
            case EXCSATRD ->
                    frame.with(SRVCLSNM, "QDB2/LINUXX8664".getBytes(EBCDIC))
                            .with(SRVRLSLV, pose.productId().getBytes(EBCDIC))
                            .with(MGRLVLLS, withDb2Level(frame.parameter(MGRLVLLS).orElseThrow()));
            case ACCRDBRM ->
                    frame.with(PRDID, pose.productId().getBytes(StandardCharsets.US_ASCII));
            case Description.SQLDARD -> Description.atLevel11(frame);
            default -> frame;
        };
    }

    /** At Derby's level of the SQL protocol, which is 7, the driver refuses XML. */
    private static byte[] withDb2Level(ByteBuffer managers) {
        ByteBuffer levels = ByteBuffer.allocate(managers.remaining());
        while (managers.hasRemaining()) {
            short manager = managers.getShort();
            short level = managers.getShort();
            levels.putShort(manager).putShort(manager == SQLAM ? SQLAM_LEVEL : level);
        }
        return levels.array();
    }
}
