// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import java.util.concurrent.TimeUnit;

/**
 * Times a shortcut against the plain statement, on the rows that are being written anyway, and says
 * which to use next. The slower one is tried again now and then, since a table's size changes its
 * plans. Those tries may waste at most about 2% of the time.
 */
final class FormTimer {
    /** How to send the next rows. */
    enum Step {
        PLAIN,
        /**
         * The shortcut, for one statement only: it may be very slow, and must first be compiled.
         */
        PROBE,
        SHORTCUT
    }

    private static final long ALLOWANCE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int TIME_PER_WASTE = 50;

    /** It takes about eight minutes of writing to earn this back. */
    private static final long COST_OF_AN_ERROR = TimeUnit.SECONDS.toNanos(10);

    private static final int STEPS_BETWEEN_TRIES = 16;

    /** A tie goes to the plain statement. */
    private static final double MARGIN = 1.03;

    private final boolean pinned;
    private final Samples plain = new Samples();
    private Samples shortcut = new Samples();

    /** The nanoseconds that tries may still waste. */
    private long credit = ALLOWANCE;

    private long lastPlainNanos;
    private int stepsSinceTry;
    private boolean probed;

    /** If it is {@code pinned}, only an error makes it leave the shortcut. */
    FormTimer(boolean pinned) {
        this.pinned = pinned;
    }

    Step next() {
        if (pinned) {
            return prefersShortcut() ? Step.SHORTCUT : Step.PLAIN;
        }
        boolean settled = plain.isFull() && shortcut.isFull();
        boolean triesOther = credit > 0 && stepsSinceTry >= (settled ? STEPS_BETWEEN_TRIES : 1);
        if (!probed) {
            return triesOther ? Step.PROBE : Step.PLAIN;
        }
        return prefersShortcut() == triesOther ? Step.PLAIN : Step.SHORTCUT;
    }

    boolean prefersShortcut() {
        return pinned ? credit > 0 : shortcut.best() * MARGIN < plain.best();
    }

    void record(Step step, int rows, long nanos) {
        boolean wasTry = step == Step.PROBE || (step == Step.SHORTCUT) != prefersShortcut();
        if (wasTry) {
            double fastest = Math.min(plain.best(), shortcut.best());
            credit -= (long) Math.max(nanos - rows * fastest, 0);
        } else {
            credit = Math.min(credit + nanos / TIME_PER_WASTE, ALLOWANCE);
        }
        if (step == Step.PROBE) {
            // A plan that scans shows here already, before it gets a whole batch.
            probed = nanos <= 2 * lastPlainNanos;
            stepsSinceTry = probed ? 1 : 0;
            return;
        }
        stepsSinceTry = wasTry ? 0 : Math.min(stepsSinceTry + 1, STEPS_BETWEEN_TRIES);
        lastPlainNanos = step == Step.PLAIN ? nanos : lastPlainNanos;
        (step == Step.PLAIN ? plain : shortcut).add((double) nanos / rows);
    }

    void recordError() {
        credit = -COST_OF_AN_ERROR;
        shortcut = new Samples();
        probed = false;
    }

    /** The latest times for a row. Pauses only ever add time, so the lowest one counts. */
    private static final class Samples {
        private final double[] nanos = {
            Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY
        };
        private long count;

        void add(double sample) {
            nanos[(int) (count++ % nanos.length)] = sample;
        }

        boolean isFull() {
            return count >= nanos.length;
        }

        double best() {
            return Math.min(nanos[0], Math.min(nanos[1], nanos[2]));
        }
    }
}
