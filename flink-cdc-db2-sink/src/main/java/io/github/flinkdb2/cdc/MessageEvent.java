// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.runtime.gate.GateOperator;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Carries a message through Flink CDC's writer operator. It poses as a CreateTableEvent, since that
 * operator takes only change events and looks up the table of every other kind.
 */
final class MessageEvent extends CreateTableEvent {
    private static final long serialVersionUID = 1L;
    private static final TableId NO_TABLE = TableId.tableId("");
    private static final Schema NO_COLUMNS = Schema.newBuilder().build();

    final transient WriterMessage message;

    MessageEvent(WriterMessage message) {
        super(NO_TABLE, NO_COLUMNS);
        this.message = message;
    }

    /** Flink CDC puts this into its errors. */
    @Override
    public String toString() {
        return "for Db2";
    }

    /** Tells the gate how messages travel here. */
    static final class Wrapping implements GateOperator.Envelope<Event> {
        private static final long serialVersionUID = 1L;

        @Override
        public Event wrap(WriterMessage message) {
            return new MessageEvent(message);
        }

        @Override
        public @Nullable WriterMessage unwrap(Event event) {
            return event instanceof MessageEvent ? ((MessageEvent) event).message : null;
        }

        @Override
        public long partitionHash(RoutedRow row, RowShape shape) {
            return EventPartitioning.hash(row, shape);
        }
    }
}
