// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import io.github.flinkdb2.testkit.Fault;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a job's own test uses the testkit: no server, and a fault at the worst moment. */
class PojoOrdersTest {
    @RegisterExtension static final MiniClusterExtension FLINK = LocalFlink.cluster();

    // snippet-start: testkit
    @Test
    void survivesAConnectionThatIsLostAtTheCommit() throws Exception {
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            Fault lostReply = db.faults().after(Call.COMMIT).matching("MERGE").cut();
            StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
            env.enableCheckpointing(100);
            DataStream<Order> orders = env.fromData(Order.of(1, "tea", "3.50", false));

            PojoOrders.write(orders, db.url(), "me", "any password");
            env.execute();

            assertThat(lostReply.fired()).isEqualTo(1);
            assertThat(db.query("SELECT ID, ITEM FROM SHOP.ORDERS"))
                    .containsExactly(List.of(1L, "tea"));
            assertThat(db.inDoubt()).isEmpty();
        }
    }
    // snippet-end
}
