// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import java.util.UUID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

/** Builds the stream of a {@link Feed}'s positions, which is the input of a test's sink. */
final class FeedStream {
    private FeedStream() {}

    /** With no {@code readers}, the sink follows the source directly. */
    static DataStream<Long> of(Feed feed, StreamExecutionEnvironment env, String uid, int readers) {
        SingleOutputStreamOperator<Long> positions =
                env.fromSource(
                                new FeedSource(feed, feed.endsAt(feed.size())),
                                WatermarkStrategy.noWatermarks(),
                                "feed")
                        .setParallelism(1)
                        .uid(uid)
                        .transform(
                                "saboteur",
                                TypeInformation.of(Long.class),
                                new CheckpointSaboteur(feed))
                        .setParallelism(1)
                        .uid(uid + " saboteur");
        ((PhysicalTransformation<?>) positions.getTransformation())
                .setChainingStrategy(ChainingStrategy.ALWAYS);
        if (readers == 0) {
            return positions;
        }
        UUID feedId = feed.id;
        Partitioner<Long> toReader =
                (position, subtasks) ->
                        Feed.of(feedId).get(position.intValue()) instanceof ViaReader via
                                ? via.reader() % subtasks
                                : 0;
        return positions
                .partitionCustom(toReader, new Position())
                .map(position -> position)
                .setParallelism(readers)
                .uid(uid + " reader");
    }

    private static final class Position implements KeySelector<Long, Long> {
        private static final long serialVersionUID = 1L;

        @Override
        public Long getKey(Long position) {
            return position;
        }
    }
}
