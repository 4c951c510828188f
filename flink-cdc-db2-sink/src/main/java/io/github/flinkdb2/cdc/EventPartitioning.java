// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.function.HashFunction;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Makes Flink CDC's shuffle place rows as the sink's own shuffle would. A key's hash leaves out the
 * table's name, since the distributed topology shuffles before it applies routes.
 */
final class EventPartitioning implements HashFunctionProvider<DataChangeEvent> {
    private static final long serialVersionUID = 1L;

    private final PipelineSettings settings;

    EventPartitioning(PipelineSettings settings) {
        this.settings = settings;
    }

    /** The hash that picks the row's writer. Appends may go to any writer. */
    static long hash(RoutedRow row, RowShape shape) {
        return shape.placement().scope() == Placement.Scope.NONE
                ? row.hash()
                : hash(row.values(), shape);
    }

    private static long hash(@Nullable Object[] values, RowShape shape) {
        return shape.placement().scope() == Placement.Scope.KEY
                ? RowKeys.hash(0, values, shape.key())
                : shape.hash(values);
    }

    @Override
    public HashFunction<DataChangeEvent> getHashFunction(@Nullable TableId table, Schema schema) {
        return new TableHash(new RecordLayout(requireNonNull(table), schema));
    }

    private final class TableHash implements HashFunction<DataChangeEvent> {
        private final RecordLayout layout;
        private @Nullable RowShape shape;
        private long appends;

        TableHash(RecordLayout layout) {
            this.layout = layout;
        }

        @Override
        public int hashcode(DataChangeEvent event) {
            RowShape planned = shape == null ? plan() : shape;
            if (planned.placement().scope() == Placement.Scope.NONE) {
                return RowKeys.spread(RowKeys.mix(++appends));
            }
            RecordData record = event.op() == OperationType.DELETE ? event.before() : event.after();
            @Nullable Object[] values = new Object[planned.columns().size()];
            for (int column : planned.key()) {
                // Whichever writer gets a row with an unreadable key rejects it.
                values[column] = RowValues.normalize(layout.valueOf(record, column, null));
            }
            return RowKeys.spread(hash(values, planned));
        }

        /**
         * Reads the Db2 table, which affects the key and the placement. The connection is closed at
         * once, because Flink CDC never closes a hash function.
         */
        private RowShape plan() {
            try (Db2Access db2 = new Db2Access(settings.config())) {
                shape = new ShapePlanner(db2).plan(layout.schema());
                return shape;
            }
        }
    }
}
