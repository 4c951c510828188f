// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** The result of one check. */
@Internal
public final class Finding {
    private enum Level {
        OK,
        WARNING,
        FAILED
    }

    private final Level level;
    private final String text;

    private Finding(Level level, String text) {
        this.level = level;
        this.text = text;
    }

    public static Finding ok(String subject) {
        return new Finding(Level.OK, subject);
    }

    public static Finding warning(String text) {
        return new Finding(Level.WARNING, text);
    }

    public static Finding failed(String subject, String remedy) {
        return failed(subject + ". " + remedy);
    }

    public static Finding failed(String text) {
        return new Finding(Level.FAILED, text);
    }

    public boolean isWarning() {
        return level == Level.WARNING;
    }

    public boolean isFailure() {
        return level == Level.FAILED;
    }

    public String text() {
        return text;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%-8s%s",
                isFailure() ? "FAILED" : level.name().toLowerCase(Locale.ROOT),
                text);
    }
}
