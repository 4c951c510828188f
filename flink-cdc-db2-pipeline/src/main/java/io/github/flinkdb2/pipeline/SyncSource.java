// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import io.github.flinkdb2.change.ChangeDecoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Where a pipeline's changes come from, and how the sink reads them. */
@Internal
public interface SyncSource<T> {

    /** Adds the source to the job. All changes of a key leave it in their order. */
    SingleOutputStreamOperator<T> addTo(StreamExecutionEnvironment env);

    ChangeDecoder<T> decoder();

    /** Whether the job can read its source. This is quick, and runs before each start. */
    List<Finding> check();

    /** Opens the source's present content, if it is a database. */
    default Optional<SourceContent> openContent() throws SQLException {
        return Optional.empty();
    }
}
