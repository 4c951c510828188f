// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.cdc.common.data.binary.BinaryStringData.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flink CDC's sources declare some columns with one type, and send their values as another. */
class MisdeclaredTypesITCase extends PipelineTestBase {
    private static final Instant TIME = Instant.parse("2024-03-10T02:30:00.123456Z");
    private static final DataType ANY_NUMERIC = DataTypes.DECIMAL(38, 0);

    private int lastId;

    private SourceTable tableWith(DataType declared) {
        return table(
                "shop.things",
                Schema.newBuilder()
                        .physicalColumn("id", DataTypes.INT().notNull())
                        .physicalColumn("v", declared)
                        .primaryKey("id")
                        .build());
    }

    private void send(SourceTable table, DataType type, Object value) {
        binlog.add(DataChangeEvent.insertEvent(table.id, record(++lastId, type, value)));
    }

    private static RecordData record(int id, DataType type, Object value) {
        return new BinaryRecordDataGenerator(new DataType[] {DataTypes.INT(), type})
                .generate(new Object[] {id, value});
    }

    private List<Object> values() {
        return db.query("SELECT V FROM SHOP.THINGS ORDER BY ID").stream()
                .map(row -> row.get(0))
                .toList();
    }

    @Test
    void mySqlsSetArrivesAsItsText() {
        SourceTable table = tableWith(DataTypes.ARRAY(DataTypes.STRING()));
        List<String> sets = List.of("", "a", "a,b,c,d", "red,blue", "größe,ü," + "x".repeat(300));
        sets.forEach(set -> send(table, DataTypes.STRING(), fromString(set)));
        send(table, DataTypes.ARRAY(DataTypes.STRING()), new GenericArrayData(new Object[0]));
        run();

        assertThat(values()).startsWith(sets.toArray()).endsWith("[]").hasSize(6);
    }

    @Test
    void mySqlsFloatWithAPrecisionArrivesWithItsValue() {
        SourceTable table = tableWith(DataTypes.DOUBLE());
        send(table, DataTypes.FLOAT(), 1.5f);
        send(table, DataTypes.FLOAT(), -0.25f);
        send(table, DataTypes.DOUBLE(), 1e-300);
        send(table, DataTypes.DOUBLE(), 0d);
        run();

        assertThat(values()).containsExactly(1.5, -0.25, 1e-300, 0d);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void postgreSqlsTimestamptzArrivesAndServesAsAKey(int parallelism) {
        pipeline.parallelism = parallelism;
        SourceTable table =
                table(
                        "shop.things",
                        Schema.newBuilder()
                                .physicalColumn("id", DataTypes.INT().notNull())
                                .physicalColumn("v", DataTypes.TIMESTAMP_TZ(6).notNull())
                                .primaryKey("v")
                                .build());
        List<Instant> times =
                List.of(TIME, Instant.EPOCH, Instant.parse("1900-01-01T00:00:00.000009Z"));
        times.forEach(
                time ->
                        send(
                                table,
                                DataTypes.TIMESTAMP_LTZ(6),
                                LocalZonedTimestampData.fromInstant(time)));
        run();

        assertThat(values())
                .isEqualTo(
                        times.stream()
                                .map(time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC))
                                .toList());
    }

    @Test
    void anArrayOfTimestamptzArrivesAsJson() {
        // Flink CDC cannot read instants from an array, but writes them as it writes timestamps.
        send(
                tableWith(DataTypes.ARRAY(DataTypes.TIMESTAMP_TZ(6))),
                DataTypes.ARRAY(DataTypes.TIMESTAMP_LTZ(0)),
                new GenericArrayData(
                        new Object[] {LocalZonedTimestampData.fromInstant(TIME), null}));
        run();

        assertThat(values()).containsExactly("[\"" + TIME + "\",null]");
    }

    @Test
    void aNumericThatCameWithoutItsScaleIsABadRow() {
        pipeline.sink.put("sink.bad-rows", "dead-letter");
        SourceTable table = tableWith(ANY_NUMERIC);
        for (String text : List.of("0", "5", "-1.5", "123.45", "2000000000")) {
            BigDecimal number = new BigDecimal(text);
            send(
                    table,
                    DataTypes.DECIMAL(number.precision(), number.scale()),
                    DecimalData.fromBigDecimal(number, number.precision(), number.scale()));
        }
        send(table, DataTypes.STRING(), fromString("1.5"));
        send(table, DataTypes.STRING(), fromString("12345.6789"));
        send(table, ANY_NUMERIC, DecimalData.fromBigDecimal(new BigDecimal(15), 38, 0));
        run();

        assertThat(values()).singleElement().hasToString("15");
        assertThat(db.query("SELECT * FROM DB2INST1.FLINK_DB2_DEAD_LETTERS"))
                .hasSize(7)
                .allSatisfy(
                        row ->
                                assertThat(row.toString())
                                        .contains(
                                                "shop.things: column v",
                                                "debezium.decimal.handling.mode: string"));
    }

    @Test
    void anyOtherUnreadableValueNamesItsColumnAndDoesNotHinderADelete() {
        SourceTable table = tableWith(DataTypes.STRING());
        send(table, DataTypes.STRING(), fromString("a"));
        send(table, DataTypes.STRING(), fromString("b"));
        binlog.add(DataChangeEvent.deleteEvent(table.id, record(1, DataTypes.INT(), 7)));
        start();
        commitAll();
        assertThat(values()).containsExactly("b");

        send(table, DataTypes.INT(), 7);

        assertThat(awaitFailure())
                .contains("shop.things: column v", "declares it as STRING", "projection");
    }
}
