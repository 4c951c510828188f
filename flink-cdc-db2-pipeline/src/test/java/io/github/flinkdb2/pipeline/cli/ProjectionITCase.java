// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.job;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choosing and renaming the columns of events. */
class ProjectionITCase extends EventFileTestBase {
    private static String projection(String columns) {
        return "transform:\n  - source-table: app.t\n    projection: " + columns + "\n";
    }

    @Test
    void anExistingTableIsFedAndAPrivateColumnReachesNotEvenADeadLetter() throws IOException {
        db2.execute(
                "CREATE TABLE APP.T (NUM INT NOT NULL PRIMARY KEY, \"BORN ON\" DATE, TITLE"
                        + " VARCHAR(3))");
        String row = "'id':%s,'ssn':'private','name':'%s','born':1";
        events(
                "{'id':1}\t" + event("c", null, row.formatted(1, "a")),
                "{'id':2}\t" + event("c", null, row.formatted(2, "b")),
                "{'id':2}\t" + event("d", null, null),
                "{'id':1}\t" + event("u", row.formatted(1, "a"), row.formatted(1, "too long")));

        job(pipeline(
                        "events",
                        DEAD_LETTER + projection("id AS num, `Name` title, born as `born on`")))
                .endsWith(0);

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|1970-01-02|a");
        assertThat(rows("SELECT EVENT FROM FLINK_DB2_DEAD_LETTERS"))
                .singleElement()
                .asString()
                .contains("too long")
                .doesNotContain("private");
    }

    @Test
    void aKeyThatIsLeftOutNeedsAnother() throws IOException {
        events(
                "{'id':1}\t" + event("c", null, "'id':1,'mail':'m','n':1"),
                "{'id':1}\t" + event("u", null, "'id':1,'mail':'m','n':2"));
        assertThat(job(pipeline("events", projection("mail AS address, n"))).endsWith(1))
                .contains("leaves out its key column id");

        job(pipeline("events", projection("mail AS address, n") + "    primary-keys: address\n"))
                .endsWith(0);
        assertThat(rows("SELECT * FROM APP.T")).containsExactly("m|2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "id, UPPER(name) AS n|flink-cdc-db2-sink",
                "id, n + 1 AS m|flink-cdc-db2-sink",
                "id, 'x' AS c|flink-cdc-db2-sink",
                "id, __table_name__|flink-cdc-db2-sink",
                "\\*, id AS n|stands only alone",
                "id, name AS ID|twice",
                "id,|cannot compute"
            })
    void anExpressionIsRefused(String columns, String message) throws IOException {
        assertThat(job(pipeline("events", projection(columns))).endsWith(2))
                .contains("job.yaml:11: projection", message);
    }
}
