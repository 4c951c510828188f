// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.TestRows;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.sql.Db2Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventRowsTest {
    private static final TableSchema SCHEMA =
            TableSchema.of(
                    TableId.of("t"),
                    Db2Tables.sourceColumns("ID INTEGER, A STRING, B STRING"),
                    List.of("ID"));
    private static final Map<String, RowKind> KINDS =
            Arrays.stream(RowKind.values())
                    .collect(Collectors.toMap(RowKind::shortString, kind -> kind));
    private static final TableShape KEYED = TestRows.shape("T", Scope.KEY, Order.FOLDED);

    private EventRows rows = new EventRows(false);
    private final RowMaker maker = maker(KEYED);

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    the same key is one upsert         | -U 1 a b, +U 1 c d           | UPSERT 1 c d
                    an absent column stays absent      | -U 1 a b, +U 1 c -           | UPSERT 1 c -
                    a new key deletes the old one      | -U 1 a b, +U 2 c d           | DELETE 1 a b, UPSERT 2 c d
                    a new key inherits absent columns  | -U 1 a b, +U 2 c -           | DELETE 1 a b, UPSERT 2 c b
                    a respelled key is a new key       | -U k a b, +U k_ a b          | DELETE k a b, UPSERT k_ a b
                    a first half without a key is idle | -U null a b, +U 1 c d        | UPSERT 1 c d
                    a second half alone is an upsert   | +U 1 c -                     | UPSERT 1 c -
                    an insert is no second half        | -U 1 a b, +I 1 c d           | DELETE 1 a b, UPSERT 1 c d
                    a delete is no first half          | -D 1 a b, +U 1 c d           | DELETE 1 a b, UPSERT 1 c d
                    only neighbours are paired         | -U 1 a b, -U 2 a b, +U 2 c d | DELETE 1 a b, UPSERT 2 c d
                    """)
    void pairsTheHalvesOfAnUpdate(String rule, String changes, String expected) {
        event("line 1", changes.split(", "));
        assertThat(sent()).containsExactly(expected.split(", "));
        assertThat(rows.awaitsSecondHalf()).isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    two updates cross    | -U 1 a b, -U 2 a b, +U 1 c d, +U 2 e f | UPSERT 1 c d, UPSERT 2 e f
                    an insert comes in   | -U 1 a b, +I 2 a b, +U 1 c d           | UPSERT 2 a b, UPSERT 1 c d
                    the key comes back   | -U 1 a b, +I 2 a b, +I 1 c d           | UPSERT 2 a b, DELETE 1 a b, UPSERT 1 c d
                    the key changes      | -U 1 a b, +U 2 c -                     | DELETE 1 a b, UPSERT 2 c b
                    """)
    void pairsHalvesByKeyWhereSeveralSubtasksFeedOne(String rule, String changes, String expected) {
        rows = new EventRows(true);
        Arrays.stream(changes.split(", ")).forEach(change -> event("line", change));

        assertThat(sent()).containsExactly(expected.split(", "));
        assertThat(rows.awaitsSecondHalf()).isFalse();
    }

    @Test
    void aFirstHalfWaitsForTheNextElement() {
        event("line 1", "-U 1 a b");
        assertThat(sent()).isEmpty();
        assertThat(rows.awaitsSecondHalf()).isTrue();

        event("line 2", "+U 1 c d");
        assertThat(sent()).containsExactly("UPSERT 1 c d");
    }

    @Test
    void aFirstHalfThatIsReleasedIsADelete() {
        event("line 1", "-U 1 a b");
        rows.releaseAll();
        assertThat(sent()).containsExactly("DELETE 1 a b");
        assertThat(rows.awaitsSecondHalf()).isFalse();
    }

    @Test
    void aFirstHalfStaysAheadOfATruncate() {
        event("line 1", "-U 1 a b");
        rows.add(TestRows.shape("T", Scope.TABLE, Order.STRICT), Op.TRUNCATE, new Object[0]);
        assertThat(sent()).containsExactly("DELETE 1 a b", "TRUNCATE");
    }

    @Test
    void halvesOfDifferentTablesAreNotPaired() {
        event("line 1", "-U 1 a b");
        rows.add(change("+U 1 c -"), maker(TestRows.shape("OTHER", Scope.KEY, Order.FOLDED)));
        assertThat(sent()).containsExactly("DELETE 1 a b", "UPSERT 1 c -");
    }

    @Test
    void halvesArePairedAcrossASchemaChange() {
        event("line 1", "-U 1 a b");
        rows.add(change("+U 1 c d"), maker(TestRows.widened(KEYED)));
        assertThat(sent()).containsExactly("UPSERT 1 c d");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    sink.deletes=ignore | UPSERT 2 c d
                    sink.deletes=soft   | SOFT_DELETE 1 - -, UPSERT 2 c d
                    """)
    void theOldKeyOfAnUpdateIsDeletedAsTheOptionSays(String option, String expected) {
        RowMaker configured = maker(KEYED, option);
        rows.add(change("-U 1 a b"), configured);
        rows.add(change("+U 2 c d"), configured);
        assertThat(sent()).containsExactly(expected.split(", "));
    }

    @Test
    void aNewKeyIsABadRowIfNeitherHalfHasAColumn() {
        assertThatThrownBy(() -> event("line 1", "-U 1 - -", "+U 2 c -"))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("changes the key but carries no value for column B");
    }

    @ParameterizedTest
    @ValueSource(strings = {"+I null a b", "+U - a b", "-D null a b"})
    void aChangeWithoutItsKeyIsABadRow(String change) {
        assertThatThrownBy(() -> event("line 1", change))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("the key column ID of S.T is NULL or missing");
    }

    @Test
    void aBadEventSendsNoneOfItsRows() {
        badEvent("line 1", "+I 5 a b", "-U 1 a b", "+U null c d");
        rows.reject("No key.", false);
        rows.releaseAll();
        assertThat(sent()).containsExactly("REJECTED S.T, line 1, text of line 1: No key.");
    }

    @Test
    void aBadSecondHalfRejectsTheFirstSoThatTheRowIsNotDeleted() {
        event("line 1", "-U 1 a b");
        badEvent("line 2", "+U null c d");
        rows.reject("No key.", true);
        rows.releaseAll();
        assertThat(sent())
                .containsExactly(
                        "REJECTED S.T, line 1, text of line 1: The element after this UPDATE_BEFORE"
                                + " is bad, so the row is left as it was.",
                        "REJECTED S.T, line 2, text of line 2: No key.");
    }

    @Test
    void aBadElementThatIsNoSecondHalfLeavesTheFirstHalfADelete() {
        event("line 1", "-U 1 a b");
        badEvent("line 2", "+I 5 a b", "+I null c d");
        rows.reject("No key.", false);
        assertThat(sent())
                .containsExactly("DELETE 1 a b", "REJECTED S.T, line 2, text of line 2: No key.");
    }

    @Test
    void anEventThatCannotBeDecodedDoesNotInheritTheTableOfTheOneBefore() {
        badEvent("line 1", "+I null a b");
        rows.reject("No key.", false);
        sent();

        event("line 2");
        rows.reject("Not JSON.", true);
        assertThat(sent()).containsExactly("REJECTED null, line 2, text of line 2: Not JSON.");
    }

    @Test
    void eachHalfKeepsItsOwnOriginAndTheHashOfItsOwnKey() {
        event("line 1", "-U 1 a b");
        event("line 2", "+U 2 c d");
        List<RoutedRow> routed = new ArrayList<>();
        rows.sendTo(row -> routed.add((RoutedRow) row));
        assertThat(routed).map(RoutedRow::origin).containsExactly("line 1", "line 2");
        assertThat(routed)
                .map(RoutedRow::hash)
                .containsExactly(KEYED.hash(new Object[] {1}), KEYED.hash(new Object[] {2}));
    }

    @Test
    void equalRowsWithoutAKeyAreSpreadOverAllWriters() {
        RowMaker appends = maker(TestRows.shape("LOG", Scope.NONE, Order.STRICT));
        IntStream.range(0, 100).forEach(i -> rows.add(change("+I 1 a b"), appends));
        List<Integer> writers = new ArrayList<>();
        rows.sendTo(row -> writers.add(RowKeys.writerOf(((RoutedRow) row).hash(), 4)));
        assertThat(writers).hasSize(100).containsOnly(0, 1, 2, 3);
    }

    private static RowMaker maker(RowShape shape, String... options) {
        return new RowMaker(shape, List.of(), config(options));
    }

    private static Change change(String text) {
        return Change.of(
                SCHEMA, KINDS.get(text.substring(0, 2)), TestRows.values(text.substring(2)));
    }

    private void event(String origin, String... changes) {
        rows.begin(origin, EventText.of("text of " + origin));
        Arrays.stream(changes).forEach(text -> rows.add(change(text), maker));
    }

    private void badEvent(String origin, String... changes) {
        assertThatThrownBy(() -> event(origin, changes)).isInstanceOf(BadRowException.class);
    }

    private List<String> sent() {
        List<String> texts = new ArrayList<>();
        rows.sendTo(message -> texts.add(text(message)));
        return texts;
    }

    private static String text(WriterMessage message) {
        return message instanceof RejectedRow bad
                ? "REJECTED "
                        + bad.table
                        + ", "
                        + bad.origin
                        + ", "
                        + bad.event
                        + ": "
                        + bad.problem
                : TestRows.text((RoutedRow) message);
    }
}
