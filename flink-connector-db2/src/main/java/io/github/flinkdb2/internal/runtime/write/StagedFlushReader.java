// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.commit.FenceMarkers;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowHint;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * Reads staged flushes back into the statements that the writer would have sent. Its format is that
 * of {@link #write}, which holds values and no SQL of the sink's.
 */
@Internal
public final class StagedFlushReader implements StagedFlush.Reader {
    private static final byte ROWS_KIND = 'R';

    private final Db2Access db2;
    private final FenceMarkers fences;
    private final BadRows badRows;
    private final StatementForms forms;
    private final boolean lettersWanted;

    /** The writer has counted the rows when it staged them. */
    private final WriterMetrics metrics = WriterMetrics.unregistered();

    private final Map<ByteBuffer, StagedTarget> targets;

    public StagedFlushReader(Db2Access db2, MetricGroup metrics) {
        this(db2, metrics.counter("numBadRows"), new StatementForms(db2.config(), metrics));
    }

    /** The counter gets the rows that Db2 refuses. */
    StagedFlushReader(Db2Access db2, Counter refusedRows, StatementForms forms) {
        this.forms = forms;
        this.db2 = db2;
        this.fences = new FenceMarkers(db2);
        this.badRows = new BadRows(db2.config(), refusedRows);
        this.lettersWanted = db2.config().get(Db2SinkOptions.BAD_ROWS) == BadRowPolicy.DEAD_LETTER;
        this.targets = new RecentlyUsed<>(db2.config().get(Db2SinkOptions.MAX_CACHED_TABLES));
    }

    /** A change here needs a new format in the staging table. */
    static void write(List<StatementBatch> batches, List<RejectedRow> letters, DataOutput out)
            throws IOException {
        out.writeByte(ROWS_KIND);
        out.writeInt(batches.size());
        Map<WriteTarget, Integer> numbers = new IdentityHashMap<>();
        for (StatementBatch batch : batches) {
            // A target is described where its number first appears.
            boolean first = numbers.putIfAbsent(batch.statement.target, numbers.size()) == null;
            out.writeInt(requireNonNull(numbers.get(batch.statement.target)));
            if (first) {
                byte[] description = StagedTarget.describe(batch.statement.target);
                out.writeInt(description.length);
                out.write(description);
            }
            out.writeBoolean(batch.inAnyOrder);
            out.writeInt(batch.rows.size());
            for (PendingRow row : batch.rows) {
                MessageBytes.writeRow(
                        new RoutedRow(
                                0,
                                0,
                                batch.statement.op,
                                row.values,
                                row.origin,
                                row.event,
                                RowHint.NONE),
                        out);
                out.writeBoolean(row.hint == RowHint.NEW);
            }
        }
        out.writeInt(letters.size());
        for (RejectedRow letter : letters) {
            MessageBytes.writeRejection(letter, out);
        }
    }

    @Override
    public StagedFlush read(int format, DataInput in) throws IOException {
        if (in.readByte() == FenceMarkers.STAGED_KIND) {
            return fences.readStaged(in);
        }
        Rows flush = new Rows();
        for (int batches = in.readInt(); batches > 0; batches--) {
            int number = in.readInt();
            if (number == flush.used.size()) {
                flush.used.add(readTarget(in));
            }
            // Format 1 says nothing of a batch's order, or of new rows.
            Batch batch = new Batch(flush.used.get(number), format > 1 && in.readBoolean());
            for (int rows = in.readInt(); rows > 0; rows--) {
                RoutedRow row = MessageBytes.readRow(0, 0, in);
                flush.rows.add(
                        Map.entry(
                                batch,
                                format > 1 && in.readBoolean() ? row.with(RowHint.NEW) : row));
            }
        }
        for (int letters = in.readInt(); letters > 0; letters--) {
            flush.letters.add(MessageBytes.readRejection(in));
        }
        if (!badRows.keepsDeadLetters() && (lettersWanted || !flush.letters.isEmpty())) {
            WriteTargets unbound =
                    new WriteTargets(
                            db2.config(),
                            metrics,
                            (table, shape) -> true,
                            shape -> Optional.empty());
            badRows.setDeadLetterTable(BookkeepingTable.ofDeadLetters(db2).ensure(), unbound);
        }
        return flush;
    }

    private StagedTarget readTarget(DataInput in) throws IOException {
        byte[] description = new byte[in.readInt()];
        in.readFully(description);
        StagedTarget target = targets.get(ByteBuffer.wrap(description));
        if (target == null) {
            target = StagedTarget.find(description, db2, metrics);
            targets.put(ByteBuffer.wrap(description), target);
        }
        return target;
    }

    /** What the rows of one staged batch have in common. */
    private static final class Batch {
        final StagedTarget staged;
        final boolean inAnyOrder;

        Batch(StagedTarget staged, boolean inAnyOrder) {
            this.staged = staged;
            this.inAnyOrder = inAnyOrder;
        }
    }

    /** The rows of a flush in the order of their statements, and then its dead letters. */
    private final class Rows implements StagedFlush {
        final List<StagedTarget> used = new ArrayList<>();
        final List<Map.Entry<Batch, RoutedRow>> rows = new ArrayList<>();
        final List<RejectedRow> letters = new ArrayList<>();

        @Override
        public Writes part(int from, int to) {
            Map<Batch, BufferLane> lanes = new LinkedHashMap<>();
            List<RejectedRow> rejected = new ArrayList<>();
            List<RejectedRow> counted = new ArrayList<>();
            for (int i = from; i < to; i++) {
                if (i < rows.size()) {
                    Batch batch = rows.get(i).getKey();
                    BufferLane lane =
                            lanes.computeIfAbsent(
                                    batch, first -> BufferLane.of(Placement.Order.STRICT));
                    add(batch.staged, rows.get(i).getValue(), lane, rejected);
                } else {
                    counted.add(letters.get(i - rows.size()));
                }
            }
            List<StatementBatch> batches = new ArrayList<>();
            lanes.forEach(
                    (stored, lane) -> {
                        lane.batches().forEach(batch -> batch.inAnyOrder = stored.inAnyOrder);
                        batches.addAll(lane.batches());
                    });
            return new BufferFlush(batches, rejected, badRows, forms).withLetters(counted);
        }

        private void add(
                StagedTarget staged, RoutedRow row, BufferLane lane, List<RejectedRow> rejected) {
            // A job that failed on this row can be restored with a dead-letter table.
            String event = row.event() == null && lettersWanted ? staged.show(row) : row.event();
            try {
                PendingRow fitted = staged.fit(row);
                fitted.event = EventText.of(event);
                lane.add(fitted);
            } catch (BadRowException problem) {
                rejected.add(
                        badRows.reject(
                                staged.target.name,
                                row.origin(),
                                problem.getMessage(),
                                event,
                                null));
            }
        }

        @Override
        public void reorganize() {
            for (StagedTarget staged : used) {
                if (staged.target instanceof TableTarget) {
                    new TableKeeper(db2, 0)
                            .reorganizeIfPending(((TableTarget) staged.target).table.name());
                }
            }
        }
    }
}
