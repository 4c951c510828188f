// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.error.BadInputException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Why a change cannot be written. It carries no stack trace, since a stream may hold many. */
@Internal
public final class BadRowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String text;

    public BadRowException(String text) {
        this(text, null);
    }

    public BadRowException(String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
        this.text = text;
    }

    @Override
    public String getMessage() {
        return text;
    }

    /** The exception that stops the job under {@code sink.bad-rows: fail}. */
    public static BadInputException stop(
            @Nullable String origin, String problem, @Nullable Throwable cause) {
        return new BadInputException(
                (origin == null ? "" : origin + ": ")
                        + problem
                        + " To go on past such rows, set sink.bad-rows to skip or dead-letter.",
                cause);
    }
}
