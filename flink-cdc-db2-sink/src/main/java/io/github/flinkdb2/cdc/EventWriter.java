// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.runtime.write.Db2Writer;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.cdc.common.event.Event;

/**
 * Unwraps messages for the writer. It skips restored rows if their table has had destructive DDL
 * since the checkpoint, because those rows were committed before that DDL.
 */
final class EventWriter implements CommittingSinkWriter<Event, Db2Committable> {
    private final Db2Writer writer;

    /** What the gate sent before the {@link ResumeEvent}. */
    private final List<WriterMessage> restored = new ArrayList<>();

    /** Skipped announcements are kept, as the gate sends each once and later rows may need it. */
    private final Map<Long, ShapeAnnouncement> leftOut = new HashMap<>();

    private boolean started;

    EventWriter(Db2Writer writer) {
        this.writer = writer;
    }

    @Override
    public void write(Event event, Context context) {
        if (event instanceof ResumeEvent) {
            start(((ResumeEvent) event).isAheadInDb2, context);
        } else if (event instanceof MessageEvent) {
            WriterMessage message = ((MessageEvent) event).message;
            if (!started
                    && (message instanceof RoutedRow || message instanceof ShapeAnnouncement)) {
                restored.add(message);
                return;
            }
            if (!leftOut.isEmpty() && message instanceof RoutedRow) {
                ShapeAnnouncement missed = leftOut.remove(((RoutedRow) message).shapeId());
                if (missed != null) {
                    writer.write(missed, context);
                }
            }
            writer.write(message, context);
        }
    }

    private void start(Predicate<TableName> isAheadInDb2, Context context) {
        started = true;
        for (WriterMessage message : restored) {
            if (message instanceof ShapeAnnouncement) {
                RowShape shape = ((ShapeAnnouncement) message).shape();
                if (shape instanceof TableShape
                        && isAheadInDb2.test(((TableShape) shape).table())) {
                    leftOut.put(shape.id(), (ShapeAnnouncement) message);
                } else {
                    writer.write(message, context);
                }
            } else if (!leftOut.containsKey(((RoutedRow) message).shapeId())) {
                writer.write(message, context);
            }
        }
        restored.clear();
    }

    @Override
    public void flush(boolean endOfInput) {
        writer.flush(endOfInput);
    }

    @Override
    public Collection<Db2Committable> prepareCommit() {
        return writer.prepareCommit();
    }

    @Override
    public void close() {
        writer.close();
    }
}
