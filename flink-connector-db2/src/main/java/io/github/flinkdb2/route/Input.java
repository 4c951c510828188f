// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.route;

import io.github.flinkdb2.change.ChangeDecoder;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** How a sink reads its elements: through a decoder, or as parameters of the user's statements. */
@Internal
public final class Input<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    final ChangeDecoder<T> decoder;
    final List<UserStatement<T>> statements;

    private Input(ChangeDecoder<T> decoder, List<UserStatement<T>> statements) {
        this.decoder = decoder;
        this.statements = List.copyOf(statements);
    }

    public static <T> Input<T> decodedBy(ChangeDecoder<T> decoder) {
        return new Input<>(decoder, List.of());
    }

    public static <T> Input<T> boundTo(List<UserStatement<T>> statements) {
        return new Input<>((element, out) -> {}, statements);
    }
}
