// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs each example's main method on the embedded test database. */
class ExamplesTest {
    @RegisterExtension static final MiniClusterExtension FLINK = LocalFlink.cluster();

    private final EmbeddedDb2 db = EmbeddedDb2.inMemory();
    private final String[] args = {db.url(), "me"};

    @AfterEach
    void closeDatabase() {
        db.close();
    }

    @Test
    void quickStartKeepsTheLastStateOfEachCustomerAndRunsAgain() throws Exception {
        QuickStart.main(args);
        QuickStart.main(args);

        assertThat(db.query("SELECT * FROM SHOP.CUSTOMERS")).containsExactly(List.of(1L, "Ada L."));
    }

    @Test
    void pojoOrdersUpdatesAndCancels() throws Exception {
        PojoOrders.main(args);

        assertThat(db.query("SELECT * FROM SHOP.ORDERS"))
                .containsExactly(List.of(1L, "green tea", new BigDecimal("4.00")));
    }

    @Test
    void debeziumRoutingSpreadsTheShopOverThreeSchemas() throws Exception {
        DebeziumRouting.main(new String[] {db.url(), "me", "shop/with-source-types.jsonl"});

        assertThat(
                        Stream.of(
                                        "CRM.CLIENTS",
                                        "SALES.ITEMS",
                                        "ODS.SHOP_TAGS",
                                        "ODS.SHOP_ALL_TYPES")
                                .map(table -> db.query("SELECT * FROM " + table).size()))
                .containsExactly(5, 2, 2, 3);
    }

    @Test
    void sqlTotalsKeepsOneRowForEachGroup() throws Exception {
        SqlTotals.main(args);

        assertThat(db.query("SELECT * FROM SHOP.TOTALS ORDER BY ITEM"))
                .containsExactly(List.of("jam", 2), List.of("tea", 4));
    }

    @Test
    void ownStatementAddsEachOrderOnce() throws Exception {
        OwnStatement.main(args);

        assertThat(db.query("SELECT * FROM SHOP.TAKINGS ORDER BY ITEM"))
                .containsExactly(
                        List.of("rice", new BigDecimal("1.20")),
                        List.of("tea", new BigDecimal("7.50")));
    }
}
