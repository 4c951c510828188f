// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.runtime.write.FormTimer.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the timer against a made-up server, whose times are numbers and not a clock's. */
class FormTimerTest {
    private static final int ROWS = 10_000;
    private static final double PLAIN_NANOS = 10_000;

    private final FormTimer timer = new FormTimer(false);
    private final List<Step> steps = new ArrayList<>();

    /** Returns the time taken, relative to that of the plain statement alone. */
    private double write(FormTimer used, int parts, double shortcutCost) {
        Random noise = new Random(1);
        double nanos = 0;
        double plainNanos = 0;
        steps.clear();
        for (int i = 0; i < parts; i++) {
            Step step = used.next();
            int rows = step == Step.PROBE ? 100 : ROWS;
            double plain = rows * PLAIN_NANOS * (noise.nextInt(10) == 0 ? 2 : 1);
            double taken = plain * (step == Step.PLAIN ? 1 : shortcutCost);
            used.record(step, rows, (long) taken);
            steps.add(step);
            nanos += taken;
            plainNanos += plain;
        }
        return nanos / plainNanos;
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.4, 0.8, 1, 1.3, 4, 100, 10_000})
    void staysCloseToTheFasterForm(double shortcutCost) {
        assertThat(write(timer, 100_000, shortcutCost))
                .isLessThan(1.05 * Math.min(shortcutCost, 1));
        assertThat(timer.prefersShortcut()).isEqualTo(shortcutCost < 1);
    }

    @Test
    void aPlanThatScansNeverGetsMoreThanOneStatement() {
        write(timer, 100_000, 1000);

        assertThat(Set.copyOf(steps)).containsExactlyInAnyOrder(Step.PLAIN, Step.PROBE);
    }

    @Test
    void followsAChangeOfPlanInBothDirections() {
        write(timer, 100, 0.5);
        write(timer, 3, 3);
        assertThat(timer.prefersShortcut()).isFalse();

        write(timer, 500, 0.5);
        assertThat(timer.prefersShortcut()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorRestsTheShortcutForSomeMinutes(boolean pinned) {
        FormTimer used = new FormTimer(pinned);
        write(used, 100, 0.5);
        used.recordError();

        write(used, 3_000, 0.5);
        assertThat(steps).containsOnly(Step.PLAIN);
        write(used, 3_000, 0.5);
        assertThat(used.prefersShortcut()).isTrue();
    }
}
