// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record on each line, so that a bad line spoils no other. A blank line is a record too. */
final class LineFraming implements EventFile.Framing {
    private final LineSplitter lines;
    private final Deque<DebeziumRecord> ofLine = new ArrayDeque<>();

    /** Once a line is a bare event, so are the others, and they need not be parsed here. */
    private boolean bare;

    LineFraming(LineSplitter lines) {
        this.lines = lines;
    }

    @Override
    public @Nullable DebeziumRecord next() throws IOException {
        if (ofLine.isEmpty()) {
            byte[] line = lines.next();
            if (line == null) {
                return null;
            }
            for (DebeziumRecord record : recordsOf(line)) {
                record.origin =
                        lines.lineNumber() + (ofLine.isEmpty() ? "" : "#" + (ofLine.size() + 1));
                ofLine.add(record);
            }
        }
        return ofLine.remove();
    }

    private List<DebeziumRecord> recordsOf(byte[] line) {
        if (bare && line.length > 0 && line[0] == '{') {
            return List.of(new DebeziumRecord(null, line, null));
        }
        List<DebeziumRecord> records =
                DumpedRecord.of(line).map(List::of).orElseGet(() -> PrintedLine.parse(line));
        bare |=
                records.size() == 1
                        && records.get(0).value == line
                        && PrintedLine.isOneObject(line);
        return records;
    }
}
