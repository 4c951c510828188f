// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.sql.Db2Tables;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.options.TableOrganization;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreateTablePlanTest {
    private static final int[] FIRST_COLUMN = {0};
    private static final Map<String, Integer> SMALL_PAGES = Map.of("SMALL", 4096);

    @Test
    void createsAVolatileTableThatIsMarkedAsTheSinks() {
        CreateTablePlan plan =
                plan(
                        "ID INTEGER, NAME STRING(10) NOT NULL, DAY DATE",
                        new int[] {2, 0},
                        SMALL_PAGES);
        assertThat(plan.statements())
                .map(SqlText::toString)
                .containsExactly(
                        "CREATE TABLE \"S\".\"T\" (\"ID\" INTEGER NOT NULL, \"NAME\" VARCHAR(40"
                                + " OCTETS) NOT NULL, \"DAY\" DATE NOT NULL, PRIMARY KEY (\"DAY\","
                                + " \"ID\") ENFORCED) ORGANIZE BY ROW",
                        "ALTER TABLE \"S\".\"T\" VOLATILE",
                        "COMMENT ON TABLE \"S\".\"T\" IS 'Created by flink-connector-db2'");
        assertThat(plan.warnings()).isEmpty();
    }

    @Test
    void aColumnOfOnlyNullsIsLeftOutUnlessItIsInTheKey() {
        assertThat(definition(plan("ID INTEGER, LATER NULL", new int[0], SMALL_PAGES)))
                .isEqualTo("(ID INTEGER)");
        assertThat(plan("LATER NULL", new int[0], SMALL_PAGES).hasColumns()).isFalse();
        assertThat(definition(plan("ID NULL", FIRST_COLUMN, SMALL_PAGES)))
                .isEqualTo("(ID VARCHAR(1020 OCTETS) NOT NULL, PRIMARY KEY (ID))");
    }

    @ParameterizedTest
    @CsvSource({
        "STRING, 4096, VARCHAR(1020 OCTETS)",
        "STRING, 8192, VARCHAR(2044 OCTETS)",
        "STRING, 16384, VARCHAR(4092 OCTETS)",
        "STRING, 32768, VARCHAR(8188 OCTETS)",
        "TEXT, 4096, VARCHAR(1020 OCTETS)",
        "BLOB, 4096, VARBINARY(1020)"
    })
    void aLongKeyIsNarrowedToAQuarterOfThePage(String type, int page, String expected) {
        assertThat(definition(plan("ID " + type, FIRST_COLUMN, Map.of("ONLY", page))))
                .isEqualTo("(ID " + expected + " NOT NULL, PRIMARY KEY (ID))");
    }

    @Test
    void shortKeyColumnsKeepTheirLengthAndLongOnesShareTheRest() {
        CreateTablePlan plan =
                plan(
                        "A STRING, N INTEGER, B STRING(10), C STRING",
                        new int[] {0, 1, 2, 3},
                        SMALL_PAGES);
        assertThat(definition(plan))
                .isEqualTo(
                        "(A VARCHAR(484 OCTETS) NOT NULL, N INTEGER NOT NULL, B VARCHAR(40 OCTETS)"
                                + " NOT NULL, C VARCHAR(484 OCTETS) NOT NULL, PRIMARY KEY (A, N, B,"
                                + " C))");
        assertThat(plan.warnings())
                .singleElement()
                .asString()
                .contains(
                        "has no known length",
                        "created as A VARCHAR(484 OCTETS), C VARCHAR(484 OCTETS).");
    }

    @Test
    void warnsOnlyOfAKeyThatItHadToNarrow() {
        assertThat(plan("ID STRING(255)", FIRST_COLUMN, SMALL_PAGES).warnings()).isEmpty();
        assertThat(plan("ID STRING(256)", FIRST_COLUMN, SMALL_PAGES).warnings())
                .containsExactly(
                        "The key of S.T needs 1028 bytes, and 4 KB pages allow 1024 bytes. It is"
                            + " created as ID VARCHAR(1020 OCTETS). A longer value is a bad row;"
                            + " larger pages allow more.");
    }

    @ParameterizedTest
    @CsvSource({
        "STRING(255), 1020, ''",
        "STRING(256), 1024, ' IN MEDIUM'",
        "STRING(1023), 4092, ' IN MEDIUM'",
        "STRING(1024), 4096, ' IN Large'",
        "STRING, 8188, ' IN Large'"
    })
    void namesTheTableSpaceWithTheSmallestPagesThatHoldTheKey(
            String type, int bytes, String space) {
        assertThat(definition(plan("ID " + type, FIRST_COLUMN, threeSpaces())))
                .isEqualTo("(ID VARCHAR(" + bytes + " OCTETS) NOT NULL, PRIMARY KEY (ID))" + space);
    }

    @ParameterizedTest
    @CsvSource({
        "SMALL, 1020, SMALL",
        "medium, 4092, MEDIUM",
        "Large, 8188, Large",
        "unlisted, 1020, UNLISTED"
    })
    void theUsersTableSpaceIsKeptAndLimitsTheKey(String option, int bytes, String space) {
        assertThat(
                        definition(
                                plan(
                                        "ID STRING",
                                        FIRST_COLUMN,
                                        threeSpaces(),
                                        "sink.table-space=" + option)))
                .isEqualTo(
                        "(ID VARCHAR("
                                + bytes
                                + " OCTETS) NOT NULL, PRIMARY KEY (ID)) IN "
                                + space);
    }

    @Test
    void aTypeFromTheUserIsNeitherNarrowedNorMovedOutOfTheRow() {
        CreateTablePlan plan =
                plan(
                        "ID STRING, NOTE STRING",
                        FIRST_COLUMN,
                        SMALL_PAGES,
                        "sink.column-types.ID=VARCHAR(2000)",
                        "sink.column-types.NOTE=VARCHAR(9000)");
        assertThat(plan.fitRowIntoPage()).isFalse();
        assertThat(definition(plan))
                .isEqualTo("(ID VARCHAR(2000) NOT NULL, NOTE VARCHAR(9000), PRIMARY KEY (ID))");
    }

    @ParameterizedTest
    @CsvSource({"32, 0", "33, 1", "40, 8"})
    void onlyAsManyOfTheWidestStringsBecomeLobsAsAnExtendedRowNeeds(int strings, int lobs) {
        String wide =
                IntStream.range(0, strings)
                        .mapToObj(i -> "C" + i + " STRING")
                        .collect(Collectors.joining(", "));
        List<String> columns =
                List.of(
                        definition(
                                        plan(
                                                "ID INTEGER, " + wide + ", NAME STRING(5)",
                                                FIRST_COLUMN,
                                                SMALL_PAGES))
                                .split(", "));
        assertThat(columns).contains("NAME VARCHAR(20 OCTETS)");
        assertThat(columns)
                .filteredOn(column -> column.contains("CLOB(1073741824 OCTETS)"))
                .hasSize(lobs);
    }

    @Test
    void withoutExtendedRowsStringsOfUnknownLengthBecomeLobs() {
        CreateTablePlan plan =
                plan("ID STRING, NOTE STRING, NAME STRING(100)", FIRST_COLUMN, SMALL_PAGES);
        assertThat(plan.fitRowIntoPage()).isTrue();
        assertThat(definition(plan))
                .isEqualTo(
                        "(ID VARCHAR(1020 OCTETS) NOT NULL, NOTE CLOB(1073741824 OCTETS),"
                                + " NAME VARCHAR(400 OCTETS), PRIMARY KEY (ID))");
        assertThat(plan.fitRowIntoPage()).isFalse();
    }

    @Test
    void withoutExtendedRowsLargerPagesAreTriedBeforeLobs() {
        CreateTablePlan plan = plan("ID STRING(256), NOTE STRING", FIRST_COLUMN, threeSpaces());
        assertThat(plan.fitRowIntoPage()).isTrue();
        assertThat(definition(plan))
                .endsWith("NOTE VARCHAR(32672 OCTETS), PRIMARY KEY (ID)) IN Large");
        assertThat(plan.fitRowIntoPage()).isTrue();
        assertThat(definition(plan))
                .endsWith("NOTE CLOB(1073741824 OCTETS), PRIMARY KEY (ID)) IN Large");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    STRING(2000) | 8010 bytes, which needs a table space with 8 KB pages, or extended_row_sz enabled.
                    STRING(8168) | 32682 bytes, which needs extended_row_sz enabled.
                    """)
    void aRowOfKnownLengthsIsLeftAsItIsWithAdviceOnPages(String type, String advice) {
        CreateTablePlan plan = plan("ID INTEGER, NOTE " + type, FIRST_COLUMN, SMALL_PAGES);
        assertThat(plan.fitRowIntoPage()).isFalse();
        assertThat(plan.pageAdvice()).isEqualTo("Its rows take up to " + advice);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "A TEXT | 4096 | 2048",
                "A TEXT | 32768 | 16384",
                "A TEXT, B BLOB, C STRING | 4096 | 1024 1024",
                "A TEXT(255), B BLOB(255) | 4096 | 1024",
                "A TEXT, B STRING(900) | 4096 | ''"
            })
    void lobsAreInlineAsFarAsTheirSizeAndHalfOfTheFreeRowAllow(
            String columns, int page, String lengths) {
        String sql = definition(plan("ID INTEGER, " + columns, FIRST_COLUMN, Map.of("ONLY", page)));
        assertThat(
                        Pattern.compile("INLINE LENGTH (\\d+)")
                                .matcher(sql)
                                .results()
                                .map(found -> found.group(1))
                                .collect(Collectors.joining(" ")))
                .isEqualTo(lengths);
    }

    /** The catalog lists table spaces by the size of their pages. */
    private static Map<String, Integer> threeSpaces() {
        Map<String, Integer> spaces = new LinkedHashMap<>();
        spaces.put("SMALL", 4096);
        spaces.put("MEDIUM", 16_384);
        spaces.put("Large", 32_768);
        return spaces;
    }

    private static CreateTablePlan plan(
            String columns, int[] key, Map<String, Integer> pageSizes, String... options) {
        return new CreateTablePlan(
                Db2Tables.NAME,
                Db2Tables.sourceColumns(columns),
                key,
                TableOrganization.ROW,
                pageSizes,
                config(options));
    }

    /** What follows the table's name in CREATE TABLE, without quotes and what every table says. */
    private static String definition(CreateTablePlan plan) {
        return plan.statements()
                .get(0)
                .toString()
                .replace("\"", "")
                .replaceAll("CREATE TABLE S.T | ENFORCED| ORGANIZE BY ROW", "");
    }
}
