// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.decode.Decoding;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A declared type selects its tables as routes and keys do. */
class ColumnTypePatternTest {
    private static final String EVENT =
            Events.json(
                    "{'op':'c','source':{'db':'pg','schema':'public','table':'orders'},'after':{'id':1,'price':'BNI='}}");

    @ParameterizedTest
    @ValueSource(strings = {"pg.public.orders", "public.orders", "public\\.ord.*"})
    void aPatternMatchesAThreePartNameWithOrWithoutItsDatabase(String pattern) {
        assertThat(decode(DebeziumJson.builder().setColumnType(pattern, "price", "DECIMAL(10,2)")))
                .containsExactly("+I[1, 12.34]");
        assertThat(decode(Events.builder("column-types." + pattern + ".price=DECIMAL(10,2)")))
                .containsExactly("+I[1, 12.34]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orders",
                "pg.orders",
                "sales.orders",
                "other.public.orders",
                "public.order"
            })
    void noOtherPartOfTheNameMatches(String pattern) {
        assertThat(decode(DebeziumJson.builder().setColumnType(pattern, "price", "DECIMAL(10,2)")))
                .containsExactly("+I[1, BNI=]");
    }

    private static List<String> decode(DebeziumJsonBuilder builder) {
        return new Decoding<>(builder.buildForString()).show(EVENT);
    }
}
