// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;

/** The three parts that Flink CDC asks of a sink. */
final class Db2DataSink implements DataSink {
    private final PipelineSettings settings;

    Db2DataSink(PipelineSettings settings) {
        this.settings = settings;
    }

    @Override
    public EventSinkProvider getEventSinkProvider() {
        return FlinkSinkProvider.of(new Db2EventSink(settings));
    }

    @Override
    public MetadataApplier getMetadataApplier() {
        return new Db2MetadataApplier(settings);
    }

    @Override
    public HashFunctionProvider<DataChangeEvent> getDataChangeEventHashFunctionProvider() {
        return new EventPartitioning(settings);
    }
}
