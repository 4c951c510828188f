// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.source;

import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** The result of one check. */
@Internal
public final class CheckResult {
    private enum Level {
        OK,
        WARNING,
        FAILED
    }

    private final Level level;
    private final String text;

    private CheckResult(Level level, String text) {
        this.level = level;
        this.text = text;
    }

    public static CheckResult ok(String subject) {
        return new CheckResult(Level.OK, subject);
    }

    public static CheckResult warning(String text) {
        return new CheckResult(Level.WARNING, text);
    }

    public static CheckResult failed(String subject, String remedy) {
        return failed(subject + ". " + remedy);
    }

    public static CheckResult failed(String text) {
        return new CheckResult(Level.FAILED, text);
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
        String label = isFailure() ? "FAILED" : level.name().toLowerCase(Locale.ROOT);
        return String.format(Locale.ROOT, "%-8s%s", label, text);
    }
}
