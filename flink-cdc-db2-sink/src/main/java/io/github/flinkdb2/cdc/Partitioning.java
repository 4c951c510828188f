// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.catalog.Catalog;
import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.message.Keys;
import io.github.flinkdb2.message.Placement;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.message.Values;
import io.github.flinkdb2.route.ShapePlanner;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.function.HashFunction;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Has Flink CDC's shuffle do the work of the sink's own. The table's name is no part of a key's
 * hash, since the distributed topology shuffles before it routes.
 */
final class Partitioning implements HashFunctionProvider<DataChangeEvent> {
    private static final long serialVersionUID = 1L;

    private final PipelineSettings settings;

    Partitioning(PipelineSettings settings) {
        this.settings = settings;
    }

    /** The hash that picks the row's writer. Appends may go to any. */
    static long hash(Row row, Shape shape) {
        return shape.placement().scope() == Placement.Scope.NONE
                ? row.hash()
                : hash(row.values(), shape);
    }

    private static long hash(@Nullable Object[] values, Shape shape) {
        return shape.placement().scope() == Placement.Scope.KEY
                ? Keys.hash(0, values, shape.key())
                : shape.hash(values);
    }

    @Override
    public HashFunction<DataChangeEvent> getHashFunction(@Nullable TableId table, Schema schema) {
        return new TableHash(new TableLayout(requireNonNull(table), schema));
    }

    private final class TableHash implements HashFunction<DataChangeEvent> {
        private final TableLayout layout;
        private @Nullable Shape shape;
        private long appends;

        TableHash(TableLayout layout) {
            this.layout = layout;
        }

        @Override
        public int hashcode(DataChangeEvent event) {
            Shape planned = shape == null ? plan() : shape;
            if (planned.placement().scope() == Placement.Scope.NONE) {
                return Keys.spread(Keys.mix(++appends));
            }
            RecordData record = event.op() == OperationType.DELETE ? event.before() : event.after();
            @Nullable Object[] values = new Object[planned.columns().size()];
            for (int column : planned.key()) {
                values[column] = Values.normalize(layout.valueOf(record, column));
            }
            return Keys.spread(hash(values, planned));
        }

        /**
         * The Db2 table has a say in the key and the placement. Nobody would close a kept
         * connection.
         */
        private Shape plan() {
            try (Database database = Database.plain(settings.config())) {
                shape =
                        new ShapePlanner(settings.config(), new Catalog(database), table -> {})
                                .plan(layout.schema());
                return shape;
            }
        }
    }
}
