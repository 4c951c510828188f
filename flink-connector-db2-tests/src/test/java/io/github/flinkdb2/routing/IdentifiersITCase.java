// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.IdentifierCase;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentifiersITCase extends JobTestBase {

    @Test
    void createsMergesDeletesAndAltersTablesThatDifferInLetterCaseOnly() {
        SinkJob job =
                job().set(Db2SinkOptions.IDENTIFIER_CASE, IdentifierCase.PRESERVE)
                        .set(Db2SinkOptions.FLUSH_MAX_ROWS, 1);
        for (String name : List.of("ORDERS", "orders")) {
            TableId id = TableId.of("APP", name);
            TableSchema narrow = keyed(id, string("order", 9));
            TableSchema wide = keyed(id, string("order", 9), integer("a#b"));
            job.send(
                    insert(narrow, 1, "old"),
                    insert(narrow, name.equals("orders") ? 2 : 3, "only"),
                    update(wide, 1, name, 5),
                    delete(wide, 2, null, null));
        }

        job.run();

        assertThat(rows("SELECT \"id\", \"order\", \"a#b\" FROM APP.ORDERS ORDER BY 1"))
                .containsExactly("1|ORDERS|5", "3|only|null");
        assertThat(rows("SELECT \"id\", \"order\", \"a#b\" FROM APP.\"orders\""))
                .containsExactly("1|orders|5");
    }

    @ParameterizedTest
    @CsvSource({"UPPER, APP, ITEMS_I, TITLE_I", "LOWER, app, items_i, title_i"})
    void foldsNamesWhateverTheDefaultLocale(
            IdentifierCase letterCase, String schema, String table, String column) {
        job().set(Db2SinkOptions.IDENTIFIER_CASE, letterCase)
                .run(insert(keyed("items_I", integer("title_I")), 1, 2));

        assertThat(rows("SELECT \"%s\" FROM \"%s\".\"%s\"".formatted(column, schema, table)))
                .containsExactly("2");
    }

    @Test
    void takesQuotesDotsAndBlanksInNamesAsText() {
        TableSchema odd =
                keyed(
                        "a\"b.c $1 ",
                        integer("x\"; --"),
                        integer("名前"),
                        integer("it's ?"),
                        integer("padded "));

        job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(
                        insert(odd, 1, 0, 0, 0, 0),
                        update(odd, 1, 2, 3, 4, 5),
                        insert(odd, 9, 0, 0, 0, 0),
                        delete(odd, 9, 0, 0, 0, 0));

        assertThat(tables("APP")).containsExactly("APP.A\"B.C $1");
        assertThat(
                        rows(
                                "SELECT \"X\"\"; --\", \"名前\", \"IT'S ?\", PADDED FROM"
                                        + " APP.\"A\"\"B.C $1\""))
                .containsExactly("2|3|4|5");
    }

    @Test
    void findsExistingColumnsInAnotherLetterCase() {
        db.execute("CREATE TABLE APP.T (\"Id\" INT NOT NULL PRIMARY KEY, \"name\" VARCHAR(9))");
        TableSchema names = keyed("t", string("Name", 2));

        job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(insert(names, 1, "a"), update(names, 1, "b"));

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|b");
    }

    @Test
    void refusesTwoColumnsThatFoldToOneName() {
        assertThat(job().runToFailure(insert(keyed("t", integer("n"), integer("N")), 1, 2, 3)))
                .hasMessageContainingAll("would both be named N", "sink.identifier-case");
    }

    @Test
    void refusesANameOfMoreThan128Bytes() {
        assertThat(job().runToFailure(insert(keyed("名".repeat(43)), 1)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("1 to 128 bytes");
    }
}
