// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.ibm.db2.jcc.DB2SimpleDataSource;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Db2SinkBuilderTest {
    private static final String URL = "jdbc:db2://127.0.0.1:50000/SAMPLE";

    private final Db2SinkBuilder<String> builder =
            Db2Sink.<String>builder().setUrl(URL).setDecoder((text, out) -> {});

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    sink.buffer-flush.maxrows=1 | Did you mean 'sink.buffer-flush.max-rows'?
                    bad-rows=skip | Did you mean 'sink.bad-rows'?
                    sink.bad-rows=drop | dead-letter
                    sink.truncates=maybe | apply
                    sink.max-retries=many | whole number
                    sink.max-retries=-1 | sink.max-retries to 0 or more
                    sink.max-commit-attempts=0 | sink.max-commit-attempts to 1 or more
                    sink.skip-unchanged=1 | true or false
                    sink.buffer-flush.max-bytes=lots | such as 16 mb
                    sink.buffer-flush.max-bytes=0 | sink.buffer-flush.max-bytes above 0
                    sink.buffer-flush.interval=soon | such as 500 ms
                    sink.transaction-timeout=3600 | such as 3600 s
                    connection.lock-timeout=0 s | connection.lock-timeout above 0
                    connection.lock-timeout=10 min | connection.socket-timeout above connection.lock-timeout
                    connection.lock-timeout=10 h & connection.socket-timeout=11 h | Db2's limit
                    url=jdbc:mysql://127.0.0.1/shop | must start with jdbc:db2://
                    url=jdbc:db2:SAMPLE | jdbc:db2://host:port/database
                    sink.time-zone=Mars/Olympus | such as UTC
                    table-name=a.b.c | TABLE or SCHEMA.TABLE
                    table-name=${table} | unknown placeholder
                    sink.version-column= | sink.version-column is empty
                    sink.commit-markers.table=${table_name} | takes no placeholder
                    sink.column-types.x=INT); DROP TABLE T | is not a Db2 type
                    sink.column-types.x=INT, Y INT | is not a Db2 type
                    sink.delivery-guarantee=none | at-least-once or exactly-once
                    sink.delivery-guarantee=exactly-once | needs sink.transactional-id-prefix
                    sink.transactional-id-prefix=表表表表表表表表表表表表表表表表表表表表表表 | 1 to 64 bytes
                    sink.delivery-guarantee=exactly-once & sink.transactional-id-prefix=p & sink.commit-markers.enabled=false & sink.schema-change.early-commit=always | needs commit markers
                    sink.data-save-mode=custom-sql | Set sink.custom-sql together
                    sink.custom-sql=DELETE FROM T | Set sink.custom-sql together
                    sink.schema-save-mode=recreate & sink.data-save-mode=fail-if-not-empty | would drop the rows
                    sink.metadata.source-table-in-key=true | Set sink.metadata.source-table-column
                    sink.soft-delete-column=GONE | sink.deletes to soft
                    sink.dead-letter-table=BAD | sink.bad-rows to dead-letter
                    sink.write-mode=insert & sink.version-column=V | sink.write-mode to upsert
                    sink.statement=CALL P(?) & sink.data-save-mode=empty-first | sink.custom-sql can prepare
                    sink.statement=; | sink.statement is empty
                    """)
    void aWrongOptionIsRefusedWithWhatToSet(String settings, String advice) {
        Map<String, String> options =
                Arrays.stream(settings.split(" & "))
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(sides -> sides[0], sides -> sides[1]));

        assertRefused(() -> builder.setOptions(options).build(), advice);
    }

    @Test
    void itNeedsOneConnection() {
        assertRefused(() -> Db2Sink.builder().build(), "Set url");
        assertRefused(
                () -> builder.setDataSource(DB2SimpleDataSource::new).build(), "either it, or url");
        assertRefused(
                () ->
                        Db2Sink.builder()
                                .setDataSource(DB2SimpleDataSource::new)
                                .setProperty("sslConnection", "true")
                                .build(),
                "either it, or url");
        assertRefused(
                () ->
                        Db2Sink.builder()
                                .setDataSource(DB2SimpleDataSource::new)
                                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                                .setTransactionalIdPrefix("p")
                                .build(),
                "setXaDataSource");
    }

    @Test
    void itNeedsEitherADecoderOrStatements() {
        assertRefused(() -> Db2Sink.builder().setUrl(URL).build(), "call setDecoder");
        assertRefused(
                () -> builder.addStatement("CALL P(?)", text -> new Object[] {text}).build(),
                "takes the place of a decoder");
    }

    @Test
    void settersRefuseWrongValuesAtOnce() {
        assertRefused(() -> builder.addRoute("*", "T"), "Use .* for any text");
        assertRefused(() -> builder.addRoute("(a)", "T_${2}"), "unknown placeholder");
        assertRefused(() -> builder.setPrimaryKey("a"), "at least one key column");
        assertRefused(() -> builder.addStatement("CALL P(?)", text -> null, 0), "counted from 1");
        assertRefused(() -> builder.setPassword(null), "password is null");
        assertRefused(
                () -> builder.setProperty("sslConnection", null),
                "properties.sslConnection is null");
        assertRefused(
                () -> builder.set(CoreOptions.DEFAULT_PARALLELISM, 2),
                "not one of the Db2SinkOptions");
    }

    @Test
    void aDecoderThatCannotTravelIsRefusedOnTheClient() {
        Object local = new Object();

        assertThatThrownBy(() -> builder.setDecoder((text, out) -> local.notifyAll()))
                .hasMessageContaining("not serializable");
    }

    @Test
    void valuesMayBeSpelledAsUsersTypeThem() {
        SinkConfig config =
                builder.setOptions(
                                Map.of(
                                        "sink.bad-rows",
                                        " DEAD_LETTER ",
                                        "connection.max-retry-timeout",
                                        "7s",
                                        "sink.buffer-flush.interval",
                                        "0"))
                        .buildConfig();

        assertThat(config.get(Db2SinkOptions.BAD_ROWS)).isEqualTo(BadRowPolicy.DEAD_LETTER);
        assertThat(config.get(Db2SinkOptions.CHECK_TIMEOUT)).hasSeconds(7);
        assertThat(config.get(Db2SinkOptions.FLUSH_INTERVAL)).isZero();
    }

    @Test
    void propertiesAddUpHoweverTheyAreGiven() {
        builder.setProperty("a", "1")
                .setOptions(Map.of("properties", "b:2,c:3", "properties.d", "x,y:z"))
                .set(Db2SinkOptions.PROPERTIES, Map.of("e", "5"));

        assertThat(builder.buildConfig().get(Db2SinkOptions.PROPERTIES))
                .isEqualTo(Map.of("a", "1", "b", "2", "c", "3", "d", "x,y:z", "e", "5"));
    }

    @ParameterizedTest
    @CsvSource({
        "properties, password=s3cr3t",
        "pasword, s3cr3t",
        "url, jdbc:db2://user:s3cr3t@127.0.0.1/SAMPLE",
        "url, jdbc:db2://127.0.0.1/SAMPLE;password=s3cr3t",
        "url, jdbc:db2://127.0.0.1/SAMPLE:password=a;s3cr3t;",
        "url, jdbc:as400://127.0.0.1;password=s3cr3t"
    })
    void noRefusalShowsAPassword(String key, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.setOptions(Map.of(key, value)).build())
                .satisfies(
                        failure ->
                                assertThat(ExceptionUtils.stringifyException(failure))
                                        .doesNotContain("s3cr3t"));
    }

    @Test
    void lineageNamesTheTargetsAndTheDatabaseWithoutItsLogin() {
        Db2Sink<String> sink =
                builder.setUrl(URL + ":user=me;password=s3cr3t;")
                        .addRoute("a", "ods.orders")
                        .addRoute("b", "ODS.ORDERS")
                        .addRoute("c", "ods.\"Mi\"\"xed\"")
                        .setTableName("raw.${table_name}_v$")
                        .build();

        String database = "db2://127.0.0.1:50000/SAMPLE";
        assertThat(sink.getLineageVertex().datasets())
                .extracting(LineageDataset::namespace, LineageDataset::name)
                .containsExactly(
                        tuple(database, "ODS.ORDERS"),
                        tuple(database, "ODS.Mi\"xed"),
                        tuple(database, "RAW.${table_name}_V$"));
        assertThat(sink).hasToString("Db2Sink(" + database + ")");
    }

    private static void assertRefused(Runnable call, String advice) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(advice);
    }
}
