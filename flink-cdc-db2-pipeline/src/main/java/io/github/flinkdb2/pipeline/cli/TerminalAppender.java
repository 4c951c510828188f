// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.pipeline.run.Terminal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Sends this product's warnings to the terminal, and everything else only under --verbose. */
final class TerminalAppender extends AbstractAppender {
    private static final String OWN_LOGGERS = "io.github.flinkdb2";

    private static final int MAX_REMEMBERED = 10_000;

    private final Terminal terminal;
    private final boolean verbose;
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    private TerminalAppender(Terminal terminal, boolean verbose) {
        super(
                "terminal",
                null,
                PatternLayout.newBuilder()
                        .withPattern(
                                (terminal.hasTimestamps() ? "" : "%d{HH:mm:ss.SSS} ")
                                        + "%-5p %c{1} %m%ex")
                        .build(),
                true,
                Property.EMPTY_ARRAY);
        this.terminal = terminal;
        this.verbose = verbose;
    }

    static void sendTo(Terminal terminal, boolean verbose) {
        LoggerConfig root = LoggerContext.getContext(false).getConfiguration().getRootLogger();
        root.getAppenders().keySet().forEach(root::removeAppender);
        TerminalAppender appender = new TerminalAppender(terminal, verbose);
        appender.start();
        root.addAppender(appender, null, null);
        // The binlog client logs through the JDK.
        java.util.logging.Logger.getLogger("")
                .setLevel(verbose ? java.util.logging.Level.INFO : java.util.logging.Level.OFF);
        Configurator.setRootLevel(verbose ? Level.INFO : Level.OFF);
        Configurator.setLevel(OWN_LOGGERS, verbose ? Level.INFO : Level.WARN);
    }

    @Override
    public void append(LogEvent event) {
        if (verbose) {
            terminal.tell(String.valueOf(getLayout().toSerializable(event)));
            return;
        }

        if (told.size() > MAX_REMEMBERED) {
            told.clear();
        }
        // Parallel subtasks log the same warning, which is printed only once.
        String message = event.getMessage().getFormattedMessage();
        if (told.add(message)) {
            terminal.tell("Warning: " + message);
        }
    }
}
