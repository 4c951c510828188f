// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A job that reads a file of events into an empty embedded database. */
abstract class EventFileTestBase {
    static final String KEY = "transform:\n  - source-table: app.t\n    primary-keys: id\n";
    static final String DEAD_LETTER = "  sink.bad-rows: dead-letter\n";

    @TempDir Path folder;
    @AutoClose final EmbeddedDb2 db2 = EmbeddedDb2.inMemory();

    /** The texts are what follows "path:", and further lines after the sink's. */
    Path pipeline(String path, String rest) throws IOException {
        return Files.writeString(
                folder.resolve("job.yaml"),
                "source:\n  type: debezium-json\n  path: "
                        + path
                        + "\n"
                        + Db2Rows.sink(db2.url())
                        + rest);
    }

    /** Writes the file "events". Single quotes stand for double ones. */
    void events(String... lines) throws IOException {
        Files.writeString(
                folder.resolve("events"), String.join("\n", lines).replace('\'', '"') + "\n");
    }

    /** An event for app.t, whose rows are given as the inside of a JSON object. */
    static String event(String op, String before, String after) {
        return "{'op':'%s','source':{'db':'app','table':'t'},'before':%s,'after':%s}"
                .formatted(
                        op,
                        before == null ? null : "{" + before + "}",
                        after == null ? null : "{" + after + "}")
                .replace('\'', '"');
    }

    List<String> rows(String query) {
        return Db2Rows.of(db2, query);
    }
}
