// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.source;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.config.Transform;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Where a pipeline's changes come from, and how the sink reads them. */
@Internal
public interface SyncSource<T> {
    /** The name of a source's gauge of what it is doing. Its value is null in an idle subtask. */
    String PHASE_GAUGE = "phase";

    /** The name of a source's gauge of its lag in milliseconds. Its value is null if unknown. */
    String LAG_GAUGE = "lag";

    /** Creates the source of one {@code type} from a pipeline file. It connects to nothing. */
    interface Factory {
        SyncSource<?> create(
                PipelineFile file, List<Transform> transforms, Configuration flinkOptions);
    }

    /** Adds the source to the job. The source emits the changes of each key in order. */
    SingleOutputStreamOperator<T> addTo(StreamExecutionEnvironment env, SinkConfig sink);

    ChangeDecoder<T> decoder();

    /** Checks that the job can read the source. This is quick, and runs before each start. */
    List<CheckResult> check();
}
