// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.TableId;
import java.io.Serializable;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;

/** Says which columns of each source table a job wants. */
@Internal
public interface ColumnFilter extends Serializable {
    Predicate<String> keptOf(TableId table);
}
