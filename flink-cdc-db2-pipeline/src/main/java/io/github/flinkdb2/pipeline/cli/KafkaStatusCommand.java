// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.kafka.KafkaSyncSource;
import io.github.flinkdb2.pipeline.kafka.PartitionStatus;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Prints how far each partition is read, by the offsets that the job commits with its checkpoints.
 */
final class KafkaStatusCommand {
    private final SyncJob<?> job;
    private final KafkaSyncSource source;
    private final Terminal terminal;

    KafkaStatusCommand(SyncJob<?> job, KafkaSyncSource source, Terminal terminal) {
        this.job = job;
        this.source = source;
        this.terminal = terminal;
    }

    /** Returns whether nothing needs attention. */
    boolean run(boolean asJson) throws SQLException {
        List<PartitionStatus> partitions = source.status();
        Map<String, Long> letters = new HashMap<>();
        try (SinkInspector db2 = job.connectToDb2()) {
            db2.deadLetters()
                    .scan(
                            false,
                            letter ->
                                    letters.merge(
                                            letter.origin.replaceFirst("@\\d+$", ""),
                                            1L,
                                            Long::sum));
        }
        ObjectNode json = new ObjectMapper().createObjectNode();
        ArrayNode list = json.putArray("partitions");
        TextTable text = new TextTable();
        text.add(List.of("TOPIC", "PARTITION", "OFFSET", "BEHIND", "LAG", "REASON"));
        boolean fine = true;
        for (PartitionStatus each : partitions) {
            long deadLetters = letters.getOrDefault(each.topic + "-" + each.partition, 0L);
            String reason = reasonOf(each, deadLetters);
            fine &= reason.isEmpty();
            text.add(
                    List.of(
                            each.topic,
                            each.partition,
                            each.offset < 0 ? "-" : each.offset,
                            each.recordsBehind,
                            each.lagMillis / 1000 + " s",
                            reason));
            list.addObject()
                    .put("topic", each.topic)
                    .put("partition", each.partition)
                    .put("offset", each.offset < 0 ? null : Long.valueOf(each.offset))
                    .put("recordsBehind", each.recordsBehind)
                    .put("lagMillis", each.lagMillis)
                    .put("deadLetters", deadLetters)
                    .put("needsAttention", !reason.isEmpty())
                    .put("reason", reason);
        }
        boolean started = partitions.stream().anyMatch(each -> each.offset >= 0);
        if (asJson) {
            terminal.print(json.toPrettyString());
        } else {
            text.lines().forEach(terminal::print);
            if (!started) {
                terminal.print("No job has committed an offset for this file's topics yet.");
            }
        }
        return fine && started;
    }

    private static String reasonOf(PartitionStatus partition, long deadLetters) {
        String lost =
                partition.recordsLost == 0
                        ? ""
                        : "Kafka has deleted "
                                + partition.recordsLost
                                + " records that were not read. ";
        String letters =
                deadLetters == 0
                        ? ""
                        : "It has "
                                + deadLetters
                                + (deadLetters == 1 ? " dead letter" : " dead letters")
                                + ". Correct the cause, then run db2-sync replay.";
        return (lost + letters).trim();
    }
}
