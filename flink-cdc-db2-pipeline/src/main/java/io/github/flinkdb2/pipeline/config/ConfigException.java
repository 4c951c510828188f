// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import org.apache.flink.annotation.Internal;

/** A mistake in the pipeline file or on the command line, found before anything has run. */
@Internal
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigException(String message) {
        super(message);
    }

    public ConfigException(String message, Throwable cause) {
        super(message, cause);
    }
}
