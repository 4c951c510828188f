// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.source;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The current tables and rows of a source database, for {@code check} and {@code verify}. */
@Internal
public interface SourceContent extends AutoCloseable {

    /** The tables that are synced. */
    List<TableSchema> tables();

    /** Warnings about tables that are not synced, and about values that Db2 cannot hold. */
    List<CheckResult> warnings();

    /** Streams a table's rows. A value that the sink would never get is {@link Change#ABSENT}. */
    void scan(TableSchema table, Consumer<@Nullable Object[]> eachRow) throws SQLException;

    @Override
    void close() throws SQLException;
}
