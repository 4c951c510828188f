// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Results go to standard output. Warnings, errors and progress go to standard error. */
@Internal
public final class Terminal {
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private int statusLines;
    private boolean timestamps;

    public Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    /** Whether each message starts with the time, as a log's reader needs. */
    public Terminal withTimestamps(boolean wanted) {
        timestamps = wanted;
        return this;
    }

    public boolean hasTimestamps() {
        return timestamps;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    boolean isInteractive() {
        return interactive;
    }

    public void print(String line) {
        write(out, line);
    }

    public void tell(String line) {
        write(err, timestamps ? Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line : line);
    }

    private synchronized void write(PrintWriter to, String line) {
        showStatus(List.of());
        to.println(line);
        to.flush();
    }

    /** Shows temporary lines, which the next output replaces. */
    synchronized void showStatus(List<String> lines) {
        if (statusLines > 0) {
            err.print("\033[" + statusLines + "F\033[J");
        }
        // Line wrapping is turned off, since a wrapped line would be erased only in part.
        lines.forEach(line -> err.println("\033[?7l" + line + "\033[?7h"));
        err.flush();
        statusLines = lines.size();
    }
}
