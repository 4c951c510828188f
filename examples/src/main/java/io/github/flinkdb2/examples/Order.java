// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import java.math.BigDecimal;

/** A Flink POJO. */
public final class Order {
    public long id;
    public String item = "";
    public BigDecimal price = BigDecimal.ZERO;
    public boolean cancelled;

    public static Order of(long id, String item, String price, boolean cancelled) {
        Order order = new Order();
        order.id = id;
        order.item = item;
        order.price = new BigDecimal(price);
        order.cancelled = cancelled;
        return order;
    }
}
