// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.catalog.TableName;
import io.github.flinkdb2.message.Announcement;
import io.github.flinkdb2.message.Message;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.write.Db2Writer;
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
 * Unwraps messages for the writer, and leaves out the rows restored by the gate that Db2 is past.
 */
final class EventWriter implements CommittingSinkWriter<Event, Db2Committable> {
    private final Db2Writer writer;

    /** What the gate sent before the {@link ResumeEvent}. */
    private final List<Message> restored = new ArrayList<>();

    /** The gate announces a shape only once, and one that was left out may come into use again. */
    private final Map<Long, Announcement> leftOut = new HashMap<>();

    private boolean started;

    EventWriter(Db2Writer writer) {
        this.writer = writer;
    }

    @Override
    public void write(Event event, Context context) {
        if (event instanceof ResumeEvent) {
            start(((ResumeEvent) event).isAheadInDb2, context);
        } else if (event instanceof MessageEvent) {
            Message message = ((MessageEvent) event).message;
            if (!started && (message instanceof Row || message instanceof Announcement)) {
                restored.add(message);
                return;
            }
            if (!leftOut.isEmpty() && message instanceof Row) {
                Announcement missed = leftOut.remove(((Row) message).shapeId());
                if (missed != null) {
                    writer.write(missed, context);
                }
            }
            writer.write(message, context);
        }
    }

    private void start(Predicate<TableName> isAheadInDb2, Context context) {
        started = true;
        for (Message message : restored) {
            if (message instanceof Announcement) {
                Shape shape = ((Announcement) message).shape();
                if (shape.statement() == null && isAheadInDb2.test(shape.table())) {
                    leftOut.put(shape.id(), (Announcement) message);
                } else {
                    writer.write(message, context);
                }
            } else if (!leftOut.containsKey(((Row) message).shapeId())) {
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
