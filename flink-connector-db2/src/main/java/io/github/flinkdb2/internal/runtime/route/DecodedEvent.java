// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.RowKind;

/** Collects what a decoder finds in one element, so that its errors stay apart from the sink's. */
final class DecodedEvent implements ChangeDecoder.Output {
    /** Each is a {@link Change}, a declared {@link TableSchema} or a truncated {@link TableId}. */
    final List<Object> findings = new ArrayList<>();

    /** Whether the element, as far as it was decoded, could be the UPDATE_AFTER of an update. */
    boolean mayBeSecondHalf() {
        return findings.stream()
                .filter(Change.class::isInstance)
                .limit(1)
                .allMatch(first -> ((Change) first).getKind() == RowKind.UPDATE_AFTER);
    }

    @Override
    public void emit(Change change) {
        findings.add(requireNonNull(change));
    }

    @Override
    public void declare(TableSchema schema) {
        findings.add(requireNonNull(schema));
    }

    @Override
    public void truncate(TableId table) {
        findings.add(requireNonNull(table));
    }
}
