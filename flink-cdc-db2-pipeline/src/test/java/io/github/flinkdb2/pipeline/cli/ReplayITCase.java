// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static io.github.flinkdb2.pipeline.cli.InProcess.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** db2-sync replay. Names of more than three bytes are bad until the column is widened. */
class ReplayITCase extends EventFileTestBase {
    private static final String ROWS = "SELECT * FROM APP.T ORDER BY ID";
    private static final String LETTERS = "SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS";

    private Path file;

    private static String write(String op, int id, String name) {
        return event(op, null, "'id':%s,'name':'%s'".formatted(id, name));
    }

    private void load(String key, String... events) throws IOException {
        db2.execute("CREATE TABLE APP.T (ID INT NOT NULL" + key + ", NAME VARCHAR(3), N INT)");
        events(
                Stream.concat(Stream.of(events), Stream.of(write("c", 99, "z")))
                        .toArray(String[]::new));
        file = pipeline("events", DEAD_LETTER);
        job(file).endsWith(0);
        db2.execute(
                "DELETE FROM APP.T WHERE ID = 99",
                "ALTER TABLE APP.T ALTER COLUMN NAME SET DATA TYPE VARCHAR(8)");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theTableEndsAsIfNoChangeHadBeenBad(long seed) throws IOException {
        Random random = new Random(seed);
        Map<Integer, String[]> model = new TreeMap<>();
        List<String> events = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            int id = random.nextInt(25);
            int other = random.nextInt(25);
            String name = (random.nextInt(3) == 0 ? "long" : "") + i;
            String[] row = model.get(id);
            int dice = row == null ? -1 : random.nextInt(5);
            if (dice == 0) {
                model.remove(id);
                events.add(event("d", "'id':" + id, null));
            } else if (dice == 1) {
                row[1] = Integer.toString(i);
                events.add(event("u", null, "'id':" + id + ",'n':" + i));
            } else if (dice == 2 && !model.containsKey(other)) {
                model.remove(id);
                model.put(other, new String[] {name, "0"});
                events.add(
                        event(
                                "u",
                                "'id':" + id,
                                "'id':%s,'name':'%s','n':0".formatted(other, name)));
            } else {
                model.put(id, new String[] {name, row == null ? null : row[1]});
                events.add(write(row == null ? "c" : "u", id, name));
            }
        }
        load(" PRIMARY KEY", events.toArray(String[]::new));

        assertThat(db2Sync("replay", file).endsWith(0)).containsPattern("\\d\\d replayed, 0 left");

        assertThat(rows(ROWS))
                .isEqualTo(
                        model.entrySet().stream()
                                .map(
                                        row ->
                                                row.getKey()
                                                        + "|"
                                                        + row.getValue()[0]
                                                        + "|"
                                                        + row.getValue()[1])
                                .toList());
        assertThat(rows(LETTERS)).isEmpty();
    }

    @Test
    void aLetterThatIsStillBadStaysOnceAndAnAppendIsNotRepeated() throws IOException {
        load("", write("c", 1, "fixed"), write("c", 2, "far too long"), "{'op':");
        db2.execute(
                "INSERT INTO FLINK_DB2_DEAD_LETTERS VALUES (CURRENT TIMESTAMP, 'APP.T',"
                        + " 'another.job-0@1', 'e', '{}')");

        assertThat(db2Sync("replay", file).endsWith(3))
                .contains(
                        "events:2: It was refused again",
                        "events:3: The event ends before",
                        "1 replayed, 2 left");
        assertThat(db2Sync("replay", file).endsWith(3)).contains("0 replayed, 2 left");

        assertThat(rows(ROWS)).containsExactly("1|fixed|null");
        assertThat(rows(LETTERS)).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE APP.T SET NAME = 'new'", "DELETE FROM APP.T"})
    void aRowThatSomethingElseHasChangedIsLeftAloneUnlessForced(String meanwhile)
            throws IOException {
        load(" PRIMARY KEY", write("c", 1, "a"), write("u", 1, "stale"));
        db2.execute(meanwhile);
        List<String> before = rows(ROWS);

        assertThat(db2Sync("replay", file).endsWith(3))
                .contains("changed by something other than this source", "--force");
        assertThat(rows(ROWS)).isEqualTo(before);

        db2Sync("replay", "--force", file).endsWith(0);
        assertThat(rows(ROWS)).containsExactly("1|stale|null");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aFileThatWasReplacedByANewerOneIsNotUndone(int line) throws IOException {
        load(" PRIMARY KEY", write("c", 5, "e"), write("c", 1, "stale"));
        events(write("u", line == 1 ? 1 : 5, "new"), write("u", line == 1 ? 5 : 1, "new"));
        job(file).endsWith(0);

        db2Sync("replay", file).endsWith(3);

        assertThat(rows(ROWS)).containsExactly("1|new|null", "5|new|null");
    }

    @Test
    void aRowThatNeverStopsChangingIsReported() throws IOException {
        load(" PRIMARY KEY", write("c", 1, "stale"));
        db2.faults()
                .before(Call.WRITE)
                .matching("MERGE")
                .times(100)
                .run(
                        () ->
                                assertThatCode(
                                                () ->
                                                        Files.writeString(
                                                                folder.resolve("events"),
                                                                write("u", 1, "new") + "\n",
                                                                StandardOpenOption.APPEND))
                                        .doesNotThrowAnyException());

        assertThat(db2Sync("replay", file).endsWith(3))
                .contains("kept changing", "1 replayed, 0 left");
    }

    @Test
    void aChangeThatAJobWritesDuringTheReplayPrevails() throws IOException {
        load(" PRIMARY KEY", write("c", 1, "stale"));
        Fault race =
                db2.faults()
                        .before(Call.WRITE)
                        .matching("MERGE")
                        .run(
                                () -> {
                                    db2.execute("INSERT INTO APP.T VALUES (1, 'new', NULL)");
                                    assertThatCode(
                                                    () ->
                                                            Files.writeString(
                                                                    folder.resolve("events"),
                                                                    write("u", 1, "new"),
                                                                    StandardOpenOption.APPEND))
                                            .doesNotThrowAnyException();
                                });

        db2Sync("replay", file).endsWith(0);

        assertThat(race.fired()).isOne();
        assertThat(rows(ROWS)).containsExactly("1|new|null");
    }
}
