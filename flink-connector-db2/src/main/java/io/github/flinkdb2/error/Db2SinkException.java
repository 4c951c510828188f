// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.error;

import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: it says what failed and what to do about it.
 * Flink's restart strategy applies to it, unless it is a {@link BadInputException}.
 */
@PublicEvolving
public class Db2SinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Db2SinkException(String message) {
        super(message);
    }

    public Db2SinkException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
