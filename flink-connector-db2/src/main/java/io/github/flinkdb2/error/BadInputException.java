// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.error;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.jspecify.annotations.Nullable;

/**
 * Reports an event, a value or a setting that would fail again after every restart. Flink therefore
 * does not restart the job. Fix the cause, then resume from the last retained checkpoint.
 */
@PublicEvolving
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class BadInputException extends Db2SinkException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
