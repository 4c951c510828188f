// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Table.Trait;
import io.github.flinkdb2.internal.sql.Db2Tables;
import io.github.flinkdb2.internal.sql.SqlText;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTablePlanTest {
    private static final String ID = "ID INTEGER NOT NULL, ";

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    the same columns        | V VARCHAR(40) NOT NULL              | V STRING(10) NOT NULL
                    another letter case     | v INTEGER                           | V INTEGER
                    a wider column          | V BIGINT                            | V INTEGER
                    a looser column         | V INTEGER                           | V INTEGER NOT NULL
                    an unrelated type       | V DATE                              | V INTEGER
                    a generated column      | V INTEGER NOT NULL GENERATED_ALWAYS | V BIGINT
                    an extra nullable one   | V INTEGER, W INTEGER                | V INTEGER
                    an extra with a default | V DATE, W DATE NOT NULL DEFAULT     | V DATE
                    a new one of only nulls | V INTEGER                           | V INTEGER, W NULL
                    """)
    void aTableThatFitsGetsNoDdl(String difference, String existing, String source) {
        assertThat(clauses(sinkMade(ID + existing), shape(ID + source))).isEmpty();
        assertThat(clauses(Db2Tables.table(ID + existing), shape(ID + source))).isEmpty();
    }

    @Test
    void aMissingColumnIsAddedToAnyTableAndAllowsNullForTheOldRows() {
        TableShape shape = shape(ID + "V DATE, W STRING(10) NOT NULL");
        assertThat(AlterTablePlan.plan(Db2Tables.table(ID + "V DATE"), shape, config()))
                .map(SqlText::toString)
                .containsExactly("ALTER TABLE \"S\".\"T\" ADD COLUMN \"W\" VARCHAR(40 OCTETS)");
        assertThat(clauses(sinkMade(ID + "V DATE"), shape))
                .containsExactly("ADD COLUMN W VARCHAR(40 OCTETS)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    V INTEGER          | V BIGINT     | RETYPED  | SET DATA TYPE BIGINT             | V BIGINT
                    V VARCHAR(40)      | V STRING(20) | RETYPED  | SET DATA TYPE VARCHAR(80 OCTETS) | V VARCHAR(80)
                    V DATE             | V INSTANT(3) | RETYPED  | SET DATA TYPE TIMESTAMP(3)       | V TIMESTAMP(3)
                    V INTEGER NOT NULL | V INTEGER    | OPTIONAL | DROP NOT NULL                    | V INTEGER
                    V INTEGER NOT NULL | W NULL       | OPTIONAL | DROP NOT NULL                    | V INTEGER
                    """)
    void aTightColumnIsLoosenedOnceInTheSinksTableAndInAUsersOnlyAfterTheSourceChangedIt(
            String existing,
            String source,
            ColumnChanges.Kind change,
            String clause,
            String altered) {
        TableShape shape = shape(ID + source);
        TableShape changed = shape.with(ColumnChanges.NONE.with(change, "V"));
        Db2Table userMade = Db2Tables.table(ID + existing);

        assertThat(clauses(sinkMade(ID + existing), shape))
                .containsExactly("ALTER COLUMN V " + clause);
        assertThat(clauses(userMade, shape)).isEmpty();
        assertThat(clauses(userMade, changed)).containsExactly("ALTER COLUMN V " + clause);
        assertThat(clauses(sinkMade(ID + altered), changed)).isEmpty();
    }

    @Test
    void aUsersTableFollowsOnlyTheKindOfChangeThatEachColumnHad() {
        ColumnChanges changes =
                ColumnChanges.NONE
                        .with(ColumnChanges.Kind.RETYPED, "A")
                        .with(ColumnChanges.Kind.OPTIONAL, "b");
        Db2Table table =
                Db2Tables.table(ID + "A INTEGER NOT NULL, B INTEGER NOT NULL, C INTEGER NOT NULL");
        assertThat(clauses(table, shape(ID + "A BIGINT, B BIGINT, C BIGINT").with(changes)))
                .containsExactly(
                        "ALTER COLUMN A SET DATA TYPE BIGINT", "ALTER COLUMN B DROP NOT NULL");
    }

    @Test
    void neitherThePrimaryKeyNorTheSourcesKeyBecomesNullable() {
        Db2Table table = sinkMade(ID + "CODE INTEGER NOT NULL");
        assertThat(clauses(table, shape("CODE INTEGER, ID INTEGER"))).isEmpty();
        assertThat(clauses(table, shape("CODE INTEGER"))).isEmpty();
    }

    @Test
    void aKeyGrowsOnlyToWhatTheSmallestPageAllows() {
        assertThat(clauses(sinkMade("ID VARCHAR(40) NOT NULL"), shape("ID STRING")))
                .containsExactly("ALTER COLUMN ID SET DATA TYPE VARCHAR(1020 OCTETS)");
        assertThat(clauses(sinkMade("ID VARCHAR(1020) NOT NULL"), shape("ID STRING"))).isEmpty();
        assertThat(clauses(sinkMade("ID VARCHAR(8188) NOT NULL"), shape("ID STRING"))).isEmpty();
    }

    @Test
    void theColumnsOfAKeyShareItsRoom() {
        Db2Table table =
                new Db2Table(
                        Db2Tables.NAME,
                        Db2Tables.columns("A VARCHAR(40) NOT NULL, B VARCHAR(40) NOT NULL"),
                        List.of("A", "B"),
                        List.of(Set.of("A", "B")),
                        Set.of(Trait.CREATED_BY_SINK));
        assertThat(clauses(table, shape("A STRING(150), B STRING(150)")))
                .containsExactly(
                        "ALTER COLUMN A SET DATA TYPE VARCHAR(600 OCTETS)",
                        "ALTER COLUMN B SET DATA TYPE VARCHAR(416 OCTETS)");
    }

    @Test
    void aDateInTheKeyDoesNotBecomeATimestamp() {
        assertThat(clauses(sinkMade("ID DATE NOT NULL"), shape("ID TIMESTAMP(3)"))).isEmpty();
    }

    @Test
    void aTypeFromTheUserIsUsedForANewColumnAndNeverWidened() {
        assertThat(
                        clauses(
                                sinkMade(ID + "V VARCHAR(5)"),
                                shape(ID + "V STRING, W STRING"),
                                "sink.column-types.V=VARCHAR(5)",
                                "sink.column-types.W=XML"))
                .containsExactly("ADD COLUMN W XML");
    }

    @Test
    void aStringThatWouldOverfillAnExtendedRowIsAddedAsALob() {
        String wide =
                IntStream.range(0, 31)
                        .mapToObj(i -> "C" + i + " VARCHAR(32672)")
                        .collect(Collectors.joining(", "));
        assertThat(
                        clauses(
                                sinkMade(ID + wide),
                                shape(ID + "A STRING, B STRING, C STRING(1000), D STRING(10)")))
                .containsExactly(
                        "ADD COLUMN A VARCHAR(32672 OCTETS)",
                        "ADD COLUMN B CLOB(1073741824 OCTETS)",
                        "ADD COLUMN C CLOB(4000 OCTETS)",
                        "ADD COLUMN D VARCHAR(40 OCTETS)");
    }

    @Test
    void afterDb2FoundTheRowFullOnlyStringsOfUnknownLengthAreAddedAsLobs() {
        TableShape shape = shape(ID + "A STRING, B STRING(10), C BIGINT");
        assertThat(AlterTablePlan.plan(sinkMade("ID INTEGER NOT NULL"), shape, config(), true))
                .map(AlterTablePlanTest::clause)
                .containsExactly(
                        "ADD COLUMN A CLOB(1073741824 OCTETS)",
                        "ADD COLUMN B VARCHAR(40 OCTETS)",
                        "ADD COLUMN C BIGINT");
    }

    private static Db2Table sinkMade(String columns) {
        return Db2Tables.table(columns, Trait.CREATED_BY_SINK);
    }

    /** The first column is the key. */
    private static TableShape shape(String columns) {
        return new TableShape(
                "db.t",
                Db2Tables.NAME,
                Db2Tables.sourceColumns(columns),
                new int[] {0},
                new Placement(Scope.KEY, Order.FOLDED),
                ColumnChanges.NONE);
    }

    private static List<String> clauses(Db2Table table, TableShape shape, String... options) {
        return AlterTablePlan.plan(table, shape, config(options)).stream()
                .map(AlterTablePlanTest::clause)
                .toList();
    }

    private static String clause(SqlText statement) {
        return statement.toString().replace("\"", "").replace("ALTER TABLE S.T ", "");
    }
}
