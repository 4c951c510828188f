// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.time.Duration;
import java.util.List;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.apache.flink.cdc.runtime.operators.schema.regular.BatchSchemaOperator;
import org.apache.flink.cdc.runtime.operators.schema.regular.SchemaOperatorFactory;
import org.apache.flink.cdc.runtime.partitioning.PartitioningEvent;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;

/** The schema operators of Flink CDC 3.5. */
final class SchemaOperators {
    private static final Duration RPC_TIMEOUT = Duration.ofMinutes(3);

    private SchemaOperators() {}

    static OneInputStreamOperatorFactory<Event, Event> regular(
            MetadataApplier applier, List<RouteRule> routes, SchemaChangeBehavior behavior) {
        return new SchemaOperatorFactory(applier, routes, RPC_TIMEOUT, behavior, "UTC");
    }

    static OneInputStreamOperatorFactory<PartitioningEvent, Event> distributed(
            MetadataApplier applier, List<RouteRule> routes, SchemaChangeBehavior behavior) {
        return new org.apache.flink.cdc.runtime.operators.schema.distributed.SchemaOperatorFactory(
                applier, routes, RPC_TIMEOUT, behavior, "UTC");
    }

    static OneInputStreamOperator<Event, Event> batch(
            MetadataApplier applier, List<RouteRule> routes) {
        return new BatchSchemaOperator(routes, applier, "UTC");
    }
}
