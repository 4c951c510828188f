// SPDX-License-Identifier: Apache-2.0
package example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class JobTest {
    private static final Map<String, String> FLINK =
            Map.of(
                    "parallelism.default", "2",
                    "execution.checkpointing.interval", "200 ms",
                    "restart-strategy.type", "none",
                    "jobmanager.bind-host", "127.0.0.1",
                    "taskmanager.bind-host", "127.0.0.1",
                    "rest.bind-address", "127.0.0.1");

    private static String event(String op, String name) {
        return String.format(
                "{\"op\":\"%s\",\"after\":{\"id\":1,\"name\":\"%s\"},"
                        + "\"source\":{\"db\":\"shop\",\"table\":\"customers\"}}",
                op, name);
    }

    @Test
    @Timeout(300)
    void writesDebeziumEventsExactlyOnce() throws Exception {
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            StreamExecutionEnvironment env =
                    StreamExecutionEnvironment.getExecutionEnvironment(
                            Configuration.fromMap(FLINK));
            env.fromData(event("c", "old"), event("u", "new"))
                    .sinkTo(
                            Db2Sink.<String>builder()
                                    .setUrl(db.url())
                                    .setDecoder(DebeziumJson.ofString())
                                    .setPrimaryKey("shop\\.customers", "id")
                                    .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                                    .setTransactionalIdPrefix("consumer")
                                    .build());
            env.execute();

            assertThat(db.query("SELECT NAME FROM SHOP.CUSTOMERS")).containsExactly(List.of("new"));
        }
    }
}
