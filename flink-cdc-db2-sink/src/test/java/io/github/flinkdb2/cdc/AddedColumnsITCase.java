// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new column gives Db2's rows the source's values, or a warning says that it does not. */
class AddedColumnsITCase extends PipelineTestBase {
    private final LoggedWarnings warnings = new LoggedWarnings(AddedColumns.class);
    private final SourceTable orders = table("shop.orders", SourceTable.keyed());

    @BeforeEach
    void writeAnOldRow() {
        orders.write(1);
    }

    @AfterEach
    void stopListening() {
        warnings.close();
    }

    @ParameterizedTest
    @CsvSource({"LENIENT, 1", "EVOLVE, 4"})
    void oldRowsGetTheValueOfAnEscapedDefault(SchemaChangeBehavior behavior, int parallelism) {
        pipeline.behavior = behavior;
        pipeline.parallelism = parallelism;
        List<String> texts = List.of("it''s", "a\\\\b", "_utf8mb4'u'", "none (yet)", "::1");
        for (int i = 0; i < texts.size(); i++) {
            orders.addColumn("c" + i, DataTypes.VARCHAR(12), texts.get(i));
        }
        orders.addColumn("born", DataTypes.TIMESTAMP(0), "2020-01-02 03:04:05");
        orders.addColumn("plain", DataTypes.INT(), null);
        run();

        assertThat(db.query("SELECT C0, C1, C2, C3, C4, BORN, PLAIN FROM SHOP.ORDERS"))
                .containsExactly(
                        Arrays.asList(
                                "it's",
                                "a\\b",
                                "u",
                                "none (yet)",
                                "::1",
                                LocalDateTime.parse("2020-01-02T03:04:05"),
                                null));
        assertThat(warnings.messages).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"LENIENT, 4", "EVOLVE, 1"})
    void eachValueThatCannotBeKnownOrDeclaredGetsOneWarning(
            SchemaChangeBehavior behavior, int parallelism) {
        pipeline.behavior = behavior;
        pipeline.parallelism = parallelism;
        orders.addColumn("instant", DataTypes.TIMESTAMP_LTZ(0), "2020-01-02 03:04:05");
        // This is how MySQL's source reports CURRENT_TIMESTAMP.
        orders.addColumn("created", DataTypes.TIMESTAMP(0), "1970-01-01 00:00:00");
        orders.addColumn("required", DataTypes.INT().notNull(), null);
        orders.addColumn("story", DataTypes.VARCHAR(10_000), "none");
        orders.addColumn("zero", DataTypes.DATE(), "0000-00-00");
        orders.addColumn("seen", DataTypes.TIMESTAMP(6), "now()");
        run();

        assertThat(
                        db.query("SELECT INSTANT, CREATED, REQUIRED, STORY, ZERO FROM SHOP.ORDERS")
                                .get(0))
                .containsOnlyNulls();
        assertThat(warnings.messages)
                .allMatch(message -> message.contains("The rows that SHOP.ORDERS already has"))
                .satisfiesExactly(
                        message -> assertThat(message).contains("instant", "2020-01-02 03:04:05"),
                        message -> assertThat(message).contains("created", "does not tell"),
                        message -> assertThat(message).contains("required", "it is NOT NULL"),
                        message -> assertThat(message).contains("story", "cannot have the default"),
                        message -> assertThat(message).contains("zero", "cannot have the default"),
                        message -> assertThat(message).contains("seen", "current time"));
    }

    @Test
    void lenientWarnsOfColumnsWhoseOldValuesItCannotKnow() {
        pipeline.lenient();
        pipeline.routes.add(new RouteRule("shop.orders[0-9]*", "ODS.ORDERS"));
        orders.addColumn("required", DataTypes.INT().notNull(), null);
        orders.renameColumn("note", "remark");
        orders.dropColumn("amount");
        orders.addColumn("amount", DataTypes.INT(), null);
        run();

        assertThat(warnings.messages)
                .satisfiesExactly(
                        message ->
                                assertThat(message).contains("required", "whether it is NOT NULL"),
                        message -> assertThat(message).contains("remark", "under the old name"),
                        message -> assertThat(message).contains("amount", "an earlier column"));
    }
}
