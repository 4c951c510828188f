// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/** The warnings that one class logs until this is closed. */
final class LoggedWarnings extends AbstractAppender implements AutoCloseable {
    final List<String> messages = new CopyOnWriteArrayList<>();
    private final Logger logger;

    LoggedWarnings(Class<?> source) {
        super(source.getName(), null, null, false, Property.EMPTY_ARRAY);
        start();
        logger = (Logger) LogManager.getLogger(source);
        logger.addAppender(this);
        logger.setAdditive(false);
        org.apache.logging.log4j.core.config.Configurator.setLevel(source.getName(), Level.WARN);
    }

    @Override
    public void append(LogEvent event) {
        messages.add(event.getMessage().getFormattedMessage());
    }

    @Override
    public void close() {
        logger.removeAppender(this);
    }
}
