// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Table.Trait;
import io.github.flinkdb2.internal.sql.Db2Tables;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementRuleTest {
    private static final Set<String> KEY = Set.of("ID");
    private static final Set<String> NO_KEY = Set.of();
    private static final Db2Table KEYED = withUniqueIndexes("ID");

    @ParameterizedTest
    @CsvSource({
        "'', KEY FOLDED",
        "sink.deletes=ignore, KEY FOLDED",
        "sink.skip-unchanged=true, KEY FOLDED",
        "sink.truncates=fail, KEY FOLDED",
        "sink.bad-rows=skip, KEY FOLDED",
        "sink.bad-rows=dead-letter, KEY FOLDED",
        "sink.bad-rows=skip sink.delivery-guarantee=exactly-once sink.commit-protocol=staged,"
                + " KEY PER_KEY",
        "sink.deletes=soft, KEY PER_KEY",
        "sink.version-column=VERSION, KEY PER_KEY",
        "sink.write-mode=insert, KEY PER_KEY",
        "sink.truncates=apply, TABLE FOLDED",
        "sink.truncates=apply sink.bad-rows=skip, TABLE FOLDED",
        "sink.write-order=source, JOB STRICT"
    })
    void theOptionsPlaceAKeyedTableWhetherOrNotItExistsYet(String options, String expected) {
        assertThat(placement(KEYED, KEY, options)).isEqualTo(expected);
        assertThat(placement(null, KEY, options)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "'', NONE STRICT",
        "sink.truncates=apply, TABLE STRICT",
        "sink.write-order=source, JOB STRICT"
    })
    void rowsWithoutAKeyGoToAnyWriterUnlessAnOptionTiesThem(String options, String expected) {
        assertThat(placement(withUniqueIndexes(), NO_KEY, options)).isEqualTo(expected);
        assertThat(placement(null, NO_KEY, options)).isEqualTo(expected);
    }

    @Test
    void aKeyWithoutItsOwnUniqueIndexGetsOneWriter() {
        assertThat(placement(withUniqueIndexes(), KEY, "")).isEqualTo("TABLE FOLDED");
        assertThat(placement(withUniqueIndexes(), KEY, "sink.deletes=soft"))
                .isEqualTo("TABLE PER_KEY");
        assertThat(placement(withUniqueIndexes("ID TENANT"), KEY, "")).isEqualTo("TABLE FOLDED");
    }

    @Test
    void plainInsertsNeedNoIndexOnTheirKey() {
        assertThat(placement(withUniqueIndexes(), KEY, "sink.write-mode=insert"))
                .isEqualTo("KEY PER_KEY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sink.write-mode=insert", "sink.bad-rows=skip"})
    void aSecondUniqueIndexKeepsTheWholeTableInInputOrder(String options) {
        assertThat(placement(withUniqueIndexes("ID", "EMAIL"), KEY, options))
                .isEqualTo("TABLE STRICT");
    }

    @Test
    void aUniqueIndexOnPartOfTheKeyIsASecondIndex() {
        assertThat(placement(withUniqueIndexes("ID TENANT", "ID"), Set.of("ID", "TENANT"), ""))
                .isEqualTo("TABLE STRICT");
    }

    @Test
    void aUniqueIndexThatContainsTheKeyTiesNoKeysTogether() {
        assertThat(placement(withUniqueIndexes("ID", "ID EMAIL"), KEY, "")).isEqualTo("KEY FOLDED");
    }

    @Test
    void aUniqueIndexGivesRowsWithoutAKeyOneWriter() {
        assertThat(placement(withUniqueIndexes("EMAIL"), NO_KEY, "")).isEqualTo("TABLE STRICT");
    }

    @Test
    void aUniqueIndexOnAnIdentityThatDb2FillsTiesNoRowsTogether() {
        assertThat(placement(withUniqueIndexes("SERIAL", "ID"), KEY, "")).isEqualTo("KEY FOLDED");
        assertThat(placement(withUniqueIndexes("SERIAL"), NO_KEY, "")).isEqualTo("NONE STRICT");
    }

    @ParameterizedTest
    @CsvSource({"SERIAL, TABLE", "UPPER, TABLE", "DRAWN, KEY", "DRAWN EMAIL, KEY"})
    void ofTheGeneratedColumnsThatTheSourceSendsOnlyAnAlwaysIdentityTiesNoRows(
            String index, Placement.Scope expected) {
        List<String> fed = List.of("id", "email", "serial", "upper", "drawn");
        assertThat(PlacementRule.decide(withUniqueIndexes("ID", index), KEY, fed, config()).scope())
                .isEqualTo(expected);
    }

    @Test
    void aForeignKeyKeepsAllSuchTablesInInputOrder() {
        Db2Table table = Db2Tables.table("ID INTEGER NOT NULL", Trait.HAS_FOREIGN_KEYS);
        assertThat(placement(table, KEY, "")).isEqualTo("JOB STRICT");
        assertThat(placement(table, NO_KEY, "")).isEqualTo("JOB STRICT");
    }

    /** Each index is given as its columns, separated by blanks. */
    private static Db2Table withUniqueIndexes(String... indexes) {
        return new Db2Table(
                Db2Tables.NAME,
                Db2Tables.columns(
                        "ID INTEGER, TENANT INTEGER, EMAIL VARCHAR(9), SERIAL BIGINT"
                            + " IDENTITY_BY_DEFAULT, DRAWN BIGINT IDENTITY_ALWAYS, UPPER VARCHAR(9)"
                            + " GENERATED_ALWAYS"),
                List.of(),
                Arrays.stream(indexes).map(index -> Set.of(index.split(" "))).toList(),
                Set.of());
    }

    private static String placement(Db2Table table, Set<String> key, String options) {
        Placement placement =
                PlacementRule.decide(table, key, List.of(), config(options.split(" ")));
        return placement.scope() + " " + placement.order();
    }
}
