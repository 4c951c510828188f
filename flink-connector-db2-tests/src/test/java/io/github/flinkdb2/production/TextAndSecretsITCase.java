// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.util.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextAndSecretsITCase extends ProductionTestBase {
    private static final String SECRET = "s3cr3t&Phrase";
    private static final List<String> AWKWARD =
            List.of(
                    "a\"b",
                    "it's",
                    "x; DROP TABLE APP.ITEMS",
                    "a.b",
                    "-- c",
                    "/* d",
                    "${table_name}",
                    "?");

    private static TableSchema awkwardTable(String name, List<String> columns) {
        return TableSchema.of(
                TableId.of("s\"; --", name),
                columns.stream().map(column -> Column.of(column, ColumnType.string(30))).toList(),
                columns.subList(0, 1));
    }

    @ParameterizedTest
    @CsvSource({
        "AT_LEAST_ONCE, delete, sink.data-save-mode=empty-first",
        "STAGED, soft, sink.schema-save-mode=recreate sink.table-organization=column",
        "XA, soft, sink.schema-save-mode=recreate"
    })
    void namesAndValuesStayText(Delivery delivery, String deletes, String saveMode) {
        createItems();
        String name = String.join("", AWKWARD);
        String table = quote("s\"; --") + "." + quote(name);
        db.execute(
                "CREATE TABLE " + table + " (\"a\"\"b\" VARCHAR(120) NOT NULL PRIMARY KEY)",
                "INSERT INTO " + table + " VALUES ('old')");
        TableSchema wide = awkwardTable(name, AWKWARD);
        job.send(insert(awkwardTable(name, AWKWARD.subList(0, 2)), "gone'--", "x"));
        AWKWARD.forEach(
                value ->
                        job.send(
                                insert(
                                        wide,
                                        Collections.nCopies(AWKWARD.size(), value).toArray())));

        with(
                "sink.identifier-case=preserve",
                "sink.skip-unchanged=true",
                "sink.deletes=" + deletes);
        with(saveMode.split(" "))
                .delivery(delivery)
                .run(delete(wide, Collections.nCopies(AWKWARD.size(), "gone'--").toArray()));

        String columns =
                AWKWARD.stream().map(TextAndSecretsITCase::quote).collect(Collectors.joining(", "));
        assertThat(
                        db.query(
                                "SELECT "
                                        + columns
                                        + " FROM "
                                        + table
                                        + (deletes.equals("soft")
                                                ? " WHERE \"IS_DELETED\" = FALSE"
                                                : "")))
                .containsExactlyInAnyOrderElementsOf(
                        AWKWARD.stream()
                                .map(value -> Collections.<Object>nCopies(AWKWARD.size(), value))
                                .toList());
        assertThat(count("APP.ITEMS")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"password", "properties.sslTrustStorePassword", "url"})
    void noPasswordIsShownEvenWhereTheDriverQuotesIt(String option) {
        // The first connections fail as those of a careless driver would.
        EchoingProvider.REFUSALS.set(2);
        String url =
                EchoingProvider.PREFIX
                        + db.embedded().url()
                        + (option.equals("url") ? ":password=" + SECRET + ";" : "");
        db.embedded().faults().before(Call.WRITE).matching("MERGE").times(100).fail(-551);
        Map<String, String> options = new HashMap<>(Map.of(option, SECRET));
        options.put("url", url);

        try (LogCapture log = new LogCapture(Level.DEBUG)) {
            Db2SinkException failure =
                    job.sink(sink -> sink.setOptions(options))
                            .exactlyOnce()
                            .runToFailure(insert(ITEMS, 1, "a"));

            assertThat(failure).hasMessageContaining("SQLCODE=-551");
            assertThat(log.entries())
                    .anyMatch(entry -> entry.contains("cannot reach") && entry.contains("******"));
            List<String> shown = new ArrayList<>(log.entries());
            shown.add(ExceptionUtils.stringifyException(failure));
            shown.addAll(job.metricNames());
            job.sink(
                    sink -> {
                        shown.addAll(
                                List.of(
                                        sink.toString(),
                                        sink.build().toString(),
                                        sink.build().config().toString()));
                        sink.build()
                                .getLineageVertex()
                                .datasets()
                                .forEach(
                                        dataset ->
                                                shown.add(
                                                        dataset.namespace()
                                                                + dataset.name()
                                                                + dataset.facets()));
                    });
            assertThat(shown)
                    .filteredOn(text -> text.contains("s3cr3t") || text.contains("Phrase"))
                    .isEmpty();
        }
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
