// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.error.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines at LF, CRLF or CR. It holds one line, of bounded size, at a time. */
final class LineSplitter {
    private final InputStream in;
    private final String name;
    private final long maxBytes;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private boolean afterCarriageReturn;
    private long lineNumber;

    LineSplitter(InputStream in, String name, long maxBytes) {
        this.in = in;
        this.name = name;
        this.maxBytes = maxBytes;
    }

    /** The number of the line last returned, from 1. */
    long lineNumber() {
        return lineNumber;
    }

    /** Returns the next line without its line break, or null after the last line. */
    byte @Nullable [] next() throws IOException {
        if (afterCarriageReturn && fill() && buffer[position] == '\n') {
            position++;
        }
        afterCarriageReturn = false;
        if (!fill()) {
            return null;
        }
        lineNumber++;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (fill()) {
            int start = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            if ((long) line.size() + position - start > maxBytes) {
                throw new BadInputException(
                        String.format(
                                "%s:%s: The line is longer than %s bytes. Put each event on a line"
                                        + " of its own, or raise max-event-size.",
                                name, lineNumber, maxBytes));
            }
            line.write(buffer, start, position - start);
            if (position < limit) {
                afterCarriageReturn = buffer[position++] == '\r';
                break;
            }
        }
        return line.toByteArray();
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, in.read(buffer));
        }
        return position < limit;
    }
}
