// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.util.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** Collects what the connector and Flink log, stack traces included, in the console's place. */
final class LogCapture extends AbstractAppender implements AutoCloseable {
    private static final List<String> PACKAGES = List.of("io.github.flinkdb2", "org.apache.flink");

    private final Queue<String> entries = new ConcurrentLinkedQueue<>();
    private final LoggerContext context = (LoggerContext) LogManager.getContext(false);

    LogCapture(Level level) {
        super("capture", null, null, false, Property.EMPTY_ARRAY);
        start();
        for (String name : PACKAGES) {
            LoggerConfig logger = new LoggerConfig(name, level, false);
            logger.addAppender(this, level, null);
            context.getConfiguration().addLogger(name, logger);
        }
        context.updateLoggers();
    }

    List<String> entries() {
        return List.copyOf(entries);
    }

    @Override
    public void append(LogEvent event) {
        Throwable thrown = event.getThrown();
        entries.add(
                event.getMessage().getFormattedMessage()
                        + (thrown == null ? "" : ExceptionUtils.stringifyException(thrown)));
    }

    @Override
    public void close() {
        PACKAGES.forEach(context.getConfiguration()::removeLogger);
        context.updateLoggers();
    }
}
