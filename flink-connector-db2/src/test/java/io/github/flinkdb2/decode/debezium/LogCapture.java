// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import java.util.ArrayList;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/** Collects the warnings of one class. */
final class LogCapture extends AbstractAppender implements AutoCloseable {
    final List<String> messages = new ArrayList<>();

    private final Logger logger;
    private final Level level;

    LogCapture(Class<?> source) {
        super("capture", null, null, false, Property.EMPTY_ARRAY);
        logger = (Logger) LogManager.getLogger(source);
        level = logger.getLevel();
        start();
        logger.addAppender(this);
        logger.setLevel(Level.WARN);
    }

    @Override
    public void append(LogEvent event) {
        messages.add(event.getMessage().getFormattedMessage());
    }

    @Override
    public void close() {
        logger.removeAppender(this);
        logger.setLevel(level);
    }
}
