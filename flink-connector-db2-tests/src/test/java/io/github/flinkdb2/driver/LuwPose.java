// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;

/**
 * Has a relay pose as Db2 for Linux, UNIX and Windows, so that the driver runs its code for that
 * server. Tests read here what the driver has sent, and change the answers that it gets.
 */
final class LuwPose {

    /** One execution that carries a whole batch. */
    record ArrayInput(String sql, int rows, boolean atomic, List<WireType> types) {}

    private final List<ArrayInput> arrays = new CopyOnWriteArrayList<>();
    private volatile String productId = "SQL11059";
    private volatile BiFunction<ArrayInput, List<Frame>, List<Frame>> answers =
            (array, outcomes) -> outcomes;

    String productId() {
        return productId;
    }

    /** Applies to new connections. */
    void setProductId(String productId) {
        this.productId = productId;
    }

    /** The arrays of the statements that name a table of the schema APP, in their order. */
    List<ArrayInput> arrays() {
        return arrays.stream().filter(array -> array.sql().matches("(?s).*\\bAPP\\b.*")).toList();
    }

    /** The function gets Derby's {@link Outcome} for each row, and returns those for the driver. */
    void setAnswers(BiFunction<ArrayInput, List<Frame>, List<Frame>> answers) {
        this.answers = answers;
    }

    void received(ArrayInput array) {
        arrays.add(array);
    }

    List<Frame> answer(ArrayInput array, List<Frame> outcomes) {
        return answers.apply(array, outcomes);
    }
}
