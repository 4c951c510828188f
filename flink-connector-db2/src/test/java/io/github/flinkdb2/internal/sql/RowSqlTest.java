// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each statement is shown with every marker replaced by the column whose value is bound to it. */
class RowSqlTest {
    /** The key is neither first nor in the table's order, and no two columns share a JDBC type. */
    private static final Db2Table TABLE =
            Db2Tables.table(
                    "NAME VARCHAR(9) NOT NULL, ID INTEGER NOT NULL, VER BIGINT, DAY DATE NOT NULL,"
                            + " DOC CLOB(99)");

    private static final int[] NULL_TYPES = {
        Types.VARCHAR, Types.INTEGER, Types.BIGINT, Types.DATE, Types.CLOB
    };
    private static final int[] KEY = {3, 1};

    private final RowSql plain = new RowSql(TABLE, KEY, -1, column -> false);
    private final RowSql versioned = new RowSql(TABLE, KEY, 2, column -> false);

    @Test
    void anInsertBindsThePresentColumns() {
        assertThat(bound(plain.insert(List.of(0, 1, 3))))
                .isEqualTo("INSERT INTO S.T (NAME, ID, DAY) VALUES (:NAME, :ID, :DAY)");
    }

    @Test
    void aDeleteBindsOnlyTheKey() {
        assertThat(bound(plain.delete(List.of(0, 1, 2, 3))))
                .isEqualTo("DELETE FROM S.T WHERE DAY = :DAY AND ID = :ID");
    }

    @Test
    void aDeleteTestsTheVersionOnlyIfItHasOne() {
        assertThat(bound(versioned.delete(List.of(1, 2, 3))))
                .isEqualTo(
                        "DELETE FROM S.T WHERE DAY = :DAY AND ID = :ID AND (VER IS NULL OR VER <="
                                + " :VER)");
        assertThat(bound(versioned.delete(List.of(1, 3))))
                .isEqualTo("DELETE FROM S.T WHERE DAY = :DAY AND ID = :ID");
    }

    @Test
    void aSoftDeleteBindsItsValuesThenTheKeyThenTheVersionAgain() {
        assertThat(bound(versioned.softDelete(List.of(0, 1, 2, 3))))
                .isEqualTo(
                        "UPDATE S.T SET NAME = :NAME, VER = :VER WHERE DAY = :DAY AND ID = :ID AND"
                                + " (VER IS NULL OR VER <= :VER)");
    }

    @Test
    void deletingAllRowsBindsNothing() {
        assertThat(bound(plain.deleteAll())).isEqualTo("DELETE FROM S.T");
    }

    @Test
    void aMergeCastsEachMarkerToTheTypeOfItsColumn() {
        RowStatement merge = plain.upsert(List.of(0, 1, 3));
        assertThat(bound(merge))
                .isEqualTo(
                        "MERGE INTO S.T AS T USING (VALUES (CAST(:NAME AS VARCHAR(9 OCTETS)),"
                            + " CAST(:ID AS INTEGER), CAST(:DAY AS DATE))) AS S (NAME, ID, DAY) ON"
                            + " T.DAY = S.DAY AND T.ID = S.ID WHEN MATCHED THEN UPDATE SET NAME ="
                            + " S.NAME WHEN NOT MATCHED THEN INSERT (NAME, ID, DAY) VALUES (S.NAME,"
                            + " S.ID, S.DAY)");
        assertThat(merge.lackedColumn).isNull();
    }

    @Test
    void aMergeUpdatesOnlyARowWithALowerVersion() {
        assertThat(bound(versioned.upsert(List.of(0, 1, 2, 3))))
                .contains("WHEN MATCHED AND (T.VER IS NULL OR T.VER < S.VER) THEN UPDATE");
    }

    @Test
    void aMergeComparesTheChosenColumnsUnlessOneIsALob() {
        RowSql comparing = new RowSql(TABLE, KEY, -1, column -> column != 2);
        assertThat(bound(comparing.upsert(List.of(0, 1, 2, 3))))
                .contains(
                        "WHEN MATCHED AND (T.NAME IS DISTINCT FROM S.NAME OR LENGTH(T.NAME) <>"
                                + " LENGTH(S.NAME)) THEN UPDATE");
        assertThat(bound(comparing.upsert(List.of(0, 1, 2, 3, 4))))
                .contains("WHEN MATCHED THEN UPDATE");
    }

    @Test
    void aRowThatLacksARequiredColumnCanOnlyUpdate() {
        RowStatement update = plain.upsert(List.of(1, 3, 4));
        assertThat(bound(update))
                .isEqualTo("UPDATE S.T SET DOC = :DOC WHERE DAY = :DAY AND ID = :ID");
        assertThat(update.lackedColumn).isEqualTo("NAME");
    }

    @Test
    void anUpdateOfNothingButTheKeyBindsItTwice() {
        assertThat(bound(plain.upsert(List.of(1, 3))))
                .isEqualTo("UPDATE S.T SET DAY = :DAY, ID = :ID WHERE DAY = :DAY AND ID = :ID");
    }

    @Test
    void aVersionedUpdateBindsTheVersionBeforeEachValue() {
        assertThat(bound(versioned.upsert(List.of(1, 2, 3, 4))))
                .isEqualTo(
                        "UPDATE S.T SET VER = CASE WHEN VER IS NULL OR VER < :VER THEN CAST(:VER AS"
                            + " BIGINT) ELSE VER END, DOC = CASE WHEN VER IS NULL OR VER < :VER"
                            + " THEN CAST(:DOC AS CLOB(99 OCTETS)) ELSE DOC END WHERE DAY = :DAY"
                            + " AND ID = :ID");
    }

    /** Also checks that each marker has a value, and the null type of that value's column. */
    private static String bound(RowStatement statement) {
        String text = statement.text.toString().replace("\"", "");
        assertThat(statement.markers).hasSize((int) text.chars().filter(c -> c == '?').count());
        assertThat(statement.nullTypes)
                .isEqualTo(
                        Arrays.stream(statement.markers)
                                .map(column -> NULL_TYPES[column])
                                .toArray());
        for (int column : statement.markers) {
            text = text.replaceFirst("\\?", ":" + TABLE.columns().get(column).name());
        }
        return text;
    }
}
