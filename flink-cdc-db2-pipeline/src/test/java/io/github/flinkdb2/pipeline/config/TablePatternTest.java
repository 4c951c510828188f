// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.TableId;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "shop.orders_[0-9]+; shop.orders_12; shop.orders_",
                "shop.\\.*; shop.a; shopx.a",
                "shop.*; shop.a; shopx.a",
                "shop..*; shop.a; shopx.a",
                "shop.orders_.*; shop.orders_x; shop.order",
                "shop.*.orders; shop_2.orders; shop_2.items",
                "\\.*.orders; a.orders; a.my_orders",
                "a.b, c.d_[0-9]{1,2} ,; c.d_12; c.d_123",
                "a.b,c.d; a.b; axb",
                "db_\\d+.t\\$; db_1.t$; db_1.t",
                "[app|web].(x|y); a.y; app.y"
            })
    void matchesOneAndNotTheOther(String pattern, String matched, String unmatched) {
        assertThat(TablePattern.parse(pattern).matches(TableId.of(matched))).isTrue();
        assertThat(TablePattern.parse(pattern).matchesInAnyCase(matched.toUpperCase(Locale.ROOT)))
                .isTrue();
        assertThat(TablePattern.parse(pattern).matchesInAnyCase(unmatched)).isFalse();
    }
}
