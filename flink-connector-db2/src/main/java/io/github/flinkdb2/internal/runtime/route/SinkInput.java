// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.ChangeDecoder;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** How a sink reads its elements: through a decoder, or as parameters of the user's statements. */
@Internal
public final class SinkInput<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    final ChangeDecoder<T> decoder;
    final List<UserStatement<T>> statements;

    private SinkInput(ChangeDecoder<T> decoder, List<UserStatement<T>> statements) {
        this.decoder = decoder;
        this.statements = List.copyOf(statements);
    }

    public static <T> SinkInput<T> decodedBy(ChangeDecoder<T> decoder) {
        return new SinkInput<>(decoder, List.of());
    }

    /** Each element is decoded, and is offered to the statements as well. */
    public SinkInput<T> with(List<UserStatement<T>> further) {
        return new SinkInput<>(decoder, further);
    }

    public static <T> SinkInput<T> boundTo(List<UserStatement<T>> statements) {
        return new SinkInput<>((element, out) -> {}, statements);
    }
}
