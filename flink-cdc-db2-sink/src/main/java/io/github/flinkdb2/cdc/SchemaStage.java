// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.lang.reflect.Field;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.runtime.operators.schema.regular.BatchSchemaOperator;
import org.apache.flink.cdc.runtime.operators.schema.regular.SchemaOperatorFactory;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.jspecify.annotations.Nullable;

/** Describes Flink CDC's schema operator, which a sink can find only by searching the job. */
final class SchemaStage {
    /** The coordinator that knows the schemas of routed tables. A batch job has none. */
    final @Nullable OperatorID coordinator;

    /** Whether rows are partitioned before they are routed. */
    final boolean distributed;

    final List<RouteRule> routes;

    private SchemaStage(@Nullable OperatorID coordinator, boolean distributed, Object routeHolder) {
        this.coordinator = coordinator;
        this.distributed = distributed;
        this.routes = routesOf(routeHolder);
    }

    static SchemaStage before(DataStream<Event> sinkInput) {
        for (Transformation<?> each : sinkInput.getTransformation().getTransitivePredecessors()) {
            if (!(each instanceof OneInputTransformation)) {
                continue;
            }
            StreamOperatorFactory<?> factory =
                    ((OneInputTransformation<?, ?>) each).getOperatorFactory();
            boolean distributed =
                    factory
                            instanceof
                            org.apache.flink.cdc.runtime.operators.schema.distributed
                                    .SchemaOperatorFactory;
            if (distributed || factory instanceof SchemaOperatorFactory) {
                return new SchemaStage(OperatorIds.of(each.getUid()), distributed, factory);
            } else if (factory instanceof SimpleOperatorFactory) {
                Object operator = ((SimpleOperatorFactory<?>) factory).getOperator();
                if (operator instanceof BatchSchemaOperator) {
                    return new SchemaStage(null, false, operator);
                }
            }
        }
        throw unknownRelease(null);
    }

    @SuppressWarnings("unchecked")
    private static List<RouteRule> routesOf(Object holder) {
        try {
            Field routes = holder.getClass().getDeclaredField("routingRules");
            routes.setAccessible(true);
            return (List<RouteRule>) routes.get(holder);
        } catch (ReflectiveOperationException e) {
            throw unknownRelease(e);
        }
    }

    private static IllegalStateException unknownRelease(@Nullable Exception cause) {
        return new IllegalStateException(
                "The Db2 sink does not recognize this pipeline's schema operator. Use the release"
                        + " of Flink CDC that its jar was built for.",
                cause);
    }
}
