// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.Serializable;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Turns an element of the input stream into any number of changes, for any tables.
 *
 * <p>An exception from {@link #decode} makes the element a bad row: nothing that it emitted is
 * written, and {@code sink.bad-rows} decides what follows. Throw {@link BadInputException} to have
 * your message shown as it is.
 */
@PublicEvolving
@FunctionalInterface
public interface ChangeDecoder<T> extends Serializable {

    /** Called once in each subtask, before the first element. */
    default void open(Context context) throws Exception {}

    void decode(T element, Output out) throws Exception;

    /**
     * Where the element came from, such as a file and line. Error messages about its changes start
     * with this text.
     */
    default @Nullable String originOf(T element) {
        return null;
    }

    /** Returns the text that the dead-letter table stores for the element. */
    default String textOf(T element) {
        return String.valueOf(element);
    }

    /** Receives what a decoder finds in an element. */
    @PublicEvolving
    interface Output {
        /**
         * Passes a change to the sink. Its values may be reused once {@code decode} has returned.
         */
        void emit(Change change);

        /** Makes the sink create or alter the table, even though there is no row to write. */
        void declare(TableSchema schema);

        /**
         * Reports that the source table was truncated. {@code sink.truncates} decides what follows.
         */
        void truncate(TableId table);
    }

    /** What the sink offers to a decoder. */
    @PublicEvolving
    interface Context {
        /**
         * The type of the existing Db2 column that a source column is written to, for inputs that
         * carry no types. The catalog is read once for each table.
         */
        Optional<ColumnType> targetType(TableId table, String column);

        MetricGroup metricGroup();

        /** For how many tables a decoder should keep what it has learned. */
        default int maxCachedTables() {
            return Db2SinkOptions.MAX_CACHED_TABLES.defaultValue();
        }
    }
}
