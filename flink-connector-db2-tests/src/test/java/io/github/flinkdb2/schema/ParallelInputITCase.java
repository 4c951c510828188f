// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.ViaReader;
import io.github.flinkdb2.writing.JobTestBase;
import io.github.flinkdb2.writing.Warnings;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What depends on all input holds although each route subtask sees only a part of it. */
class ParallelInputITCase extends JobTestBase {
    private static final TableSchema OLD = keyed("t");
    private static final TableSchema NEW = keyed("t", integer("extra"));

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "4, 4"})
    void widensTheUsersTablesWhicheverSubtaskSeesTheChange(int readers, int writers) {
        SinkJob job = job().readers(readers).parallelism(writers).manualCheckpoints();
        for (int i = 0; i < 6; i++) {
            db.execute("CREATE TABLE APP.T" + i + " (ID INT NOT NULL PRIMARY KEY, V INT)");
            job.send(new ViaReader(i, insert(keyed("t" + i, integer("v")), 1, 1)));
        }
        job.start().checkpoint();
        for (int i = 0; i < 6; i++) {
            job.send(insert(keyed("t" + i, Column.of("v", ColumnType.BIGINT)), 2, 1L << 40));
        }
        job.finish();

        for (int i = 0; i < 6; i++) {
            assertThat(rows("SELECT V FROM APP.T" + i + " ORDER BY ID"))
                    .containsExactly("1", "1099511627776");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void anOlderSchemaThatComesBackIsNoDroppedColumn(int parallelism) {
        SinkJob job = strict(parallelism).manualCheckpoints().start();
        try (Warnings warnings = new Warnings()) {
            job.send(insert(OLD, 1), insert(NEW, 2, 1)).checkpoint();
            job.send(new ViaReader(1, insert(OLD, 3)), insert(NEW, 4, 1)).finish();

            assertThat(warnings.containing("")).isEmpty();
        }
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("1|null", "2|1", "3|null", "4|1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theSourcesTimeTellsALaggingPartitionFromADroppedColumn(int parallelism) {
        SinkJob job = strict(parallelism).manualCheckpoints().start();
        job.send(at(20, insert(NEW, 1, 1))).checkpoint();
        job.send(new ViaReader(1, at(10, insert(OLD, 2))), at(21, insert(NEW, 3, 1))).checkpoint();
        assertThat(rows("SELECT ID FROM APP.T")).hasSize(3);

        job.send(at(30, insert(OLD, 4)));

        assertThat(job.awaitFailure())
                .hasMessageContainingAll("event 3", "no longer has the column EXTRA");
    }

    @Test
    void warnsOnceOfAColumnThatAnotherSubtaskFindsDropped() {
        SinkJob job = job().readers(4).parallelism(4).manualCheckpoints().start();
        job.send(insert(NEW, 1, 1)).checkpoint();
        job.send(new ViaReader(1, insert(OLD, 2)), new ViaReader(2, insert(OLD, 3))).finish();

        assertThat(job.metric("numIgnoredSchemaChanges")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void stopsAtTwoSourcesThatGetOneNameUntilTheyAreKeptApart(int parallelism) {
        SinkJob job = job().readers(parallelism).parallelism(parallelism).manualCheckpoints();
        String savepoint =
                job.send(insert(person("sales"), 1, 1))
                        .start()
                        .awaitRead()
                        .stopWithSavepoint(false);

        job.send(new ViaReader(1, insert(person("hr"), 1, 2))).restore(savepoint);
        assertThat(job.awaitFailure())
                .hasMessageContaining(
                        "pg.sales.person and pg.hr.person would both be written to PG.PERSON");

        job.set(Db2SinkOptions.TABLE_NAME, "${schema_name}.${table_name}")
                .restore(savepoint)
                .finish();
        assertThat(rows("SELECT * FROM PG.PERSON")).containsExactly("1|1");
        assertThat(rows("SELECT * FROM HR.PERSON")).containsExactly("1|2");
    }

    @Test
    void stopsAtTwoKeysForOneTable() {
        TableSchema byA =
                table("y").column(integer("id")).column(integer("a")).primaryKey("a").build();
        SinkJob job = job().readers(2).parallelism(2).set(Db2SinkOptions.TABLE_NAME, "APP.ONE");

        assertThat(
                        job.runToFailure(
                                insert(keyed("x", integer("a")), 1, 1),
                                new ViaReader(1, insert(byA, 2, 2))))
                .hasMessageContaining("is being written with the key");
    }

    private SinkJob strict(int parallelism) {
        db.execute("CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, EXTRA INT)");
        return job().readers(parallelism)
                .parallelism(parallelism)
                .set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, SchemaChangeBehavior.EXCEPTION);
    }

    private static Change at(int second, Change change) {
        return change.withSourceTime(Instant.ofEpochSecond(second));
    }

    private static TableSchema person(String schema) {
        return keyed(TableId.of("pg", schema, "person"), integer("v"));
    }
}
