// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import java.io.Serializable;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** Provides the parameter values of your own SQL statement for an element. */
@PublicEvolving
@FunctionalInterface
public interface StatementBinder<T> extends Serializable {

    /**
     * Returns one value for each parameter marker, of the classes that {@link Change} lists.
     * Returns null to skip the statement for this element.
     */
    @Nullable Object @Nullable [] parametersOf(T element) throws Exception;
}
