// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** Collects the connector's warnings until it is closed. */
public final class Warnings extends AbstractAppender implements AutoCloseable {
    private static final String CONNECTOR = "io.github.flinkdb2";

    private final List<String> messages = new CopyOnWriteArrayList<>();
    private final LoggerContext context = (LoggerContext) LogManager.getContext(false);

    public Warnings() {
        super("warnings", null, null, false, Property.EMPTY_ARRAY);
        start();
        LoggerConfig logger = new LoggerConfig(CONNECTOR, Level.WARN, false);
        logger.addAppender(this, Level.WARN, null);
        context.getConfiguration().addLogger(CONNECTOR, logger);
        context.updateLoggers();
    }

    public List<String> containing(String text) {
        return messages.stream().filter(message -> message.contains(text)).toList();
    }

    @Override
    public void append(LogEvent event) {
        messages.add(event.getMessage().getFormattedMessage());
    }

    @Override
    public void close() {
        context.getConfiguration().removeLogger(CONNECTOR);
        context.updateLoggers();
    }
}
