// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import java.io.Serializable;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** Gives the parameters of the user's own statement for an element. */
@PublicEvolving
@FunctionalInterface
public interface StatementBinder<T> extends Serializable {

    /**
     * Returns one value for each marker, of the classes that {@link Change} lists, or null where
     * the statement is not to run for this element.
     */
    @Nullable Object @Nullable [] parametersOf(T element) throws Exception;
}
