// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.cdc.common.data.binary.BinaryStringData.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.data.GenericMapData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.TimeData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.ZonedTimestampData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.junit.jupiter.api.Test;

/** Every type of Flink CDC, from its binary records to Db2. */
class DataTypesITCase extends PipelineTestBase {
    /** New York, where the tests run, has no such time. */
    private static final LocalDateTime TIME = LocalDateTime.parse("2024-03-10T02:30:00.123456789");

    private static final DataType ROW =
            DataTypes.ROW(
                    DataTypes.FIELD("day", DataTypes.DATE()),
                    DataTypes.FIELD("tags", DataTypes.ARRAY(DataTypes.STRING())));

    private record Sample(DataType type, Object value, String db2Type, Object stored) {}

    private static final List<Sample> SAMPLES =
            List.of(
                    new Sample(DataTypes.BOOLEAN(), true, "BOOLEAN", true),
                    new Sample(DataTypes.TINYINT(), (byte) -128, "SMALLINT", -128),
                    new Sample(DataTypes.SMALLINT(), (short) 32767, "SMALLINT", 32767),
                    new Sample(DataTypes.INT(), Integer.MIN_VALUE, "INTEGER", Integer.MIN_VALUE),
                    new Sample(DataTypes.BIGINT(), Long.MAX_VALUE, "BIGINT", Long.MAX_VALUE),
                    new Sample(DataTypes.FLOAT(), 1.5f, "REAL", 1.5f),
                    new Sample(DataTypes.DOUBLE(), 0.1, "DOUBLE", 0.1),
                    new Sample(
                            DataTypes.DECIMAL(10, 2),
                            decimal("-12.30", 10),
                            "DECIMAL",
                            new BigDecimal("-12.30")),
                    new Sample(
                            DataTypes.DECIMAL(38, 3),
                            decimal("1234567890123456789012345678901.234", 38),
                            "DECFLOAT",
                            new BigDecimal("1234567890123456789012345678901.234")),
                    new Sample(DataTypes.CHAR(2), "ı😀", "VARCHAR", "ı😀"),
                    new Sample(DataTypes.VARCHAR(10_000), "long", "CLOB", "long"),
                    new Sample(DataTypes.STRING(), "", "VARCHAR", ""),
                    new Sample(
                            DataTypes.BINARY(2),
                            new byte[] {0, -1},
                            "VARBINARY",
                            new byte[] {0, -1}),
                    new Sample(DataTypes.BYTES(), new byte[] {1}, "BLOB", new byte[] {1}),
                    new Sample(
                            DataTypes.DATE(),
                            DateData.fromIsoLocalDateString("1969-12-31"),
                            "DATE",
                            LocalDate.of(1969, 12, 31)),
                    new Sample(
                            DataTypes.TIME(),
                            TimeData.fromIsoLocalTimeString("23:59:58"),
                            "TIME",
                            LocalTime.of(23, 59, 58)),
                    new Sample(
                            DataTypes.TIMESTAMP(9),
                            TimestampData.fromLocalDateTime(TIME),
                            "TIMESTAMP",
                            TIME),
                    new Sample(
                            DataTypes.TIMESTAMP_LTZ(9),
                            LocalZonedTimestampData.fromInstant(TIME.toInstant(ZoneOffset.UTC)),
                            "TIMESTAMP",
                            TIME),
                    new Sample(
                            DataTypes.TIMESTAMP_TZ(9),
                            ZonedTimestampData.fromZonedDateTime(
                                    TIME.atZone(ZoneId.of("Asia/Tokyo"))),
                            "TIMESTAMP",
                            TIME.minusHours(9)),
                    new Sample(
                            DataTypes.ARRAY(DataTypes.INT()),
                            new GenericArrayData(new Object[] {1, null}),
                            "CLOB",
                            "[1,null]"),
                    new Sample(
                            DataTypes.MAP(DataTypes.STRING(), DataTypes.DECIMAL(3, 1)),
                            new GenericMapData(Map.of(fromString("a\""), decimal("1.5", 3))),
                            "CLOB",
                            "{\"a\\\"\":1.5}"),
                    new Sample(
                            ROW,
                            new BinaryRecordDataGenerator((RowType) ROW)
                                    .generate(
                                            new Object[] {
                                                DateData.fromEpochDay(1),
                                                new GenericArrayData(new Object[] {fromString("x")})
                                            }),
                            "CLOB",
                            "{\"day\":\"1970-01-02\",\"tags\":[\"x\"]}"));

    private static DecimalData decimal(String text, int precision) {
        BigDecimal number = new BigDecimal(text);
        return DecimalData.fromBigDecimal(number, precision, number.scale());
    }

    @Test
    void eachTypeArrivesWithItsValueAndAsNull() {
        Schema.Builder schema =
                Schema.newBuilder()
                        .physicalColumn("id", DataTypes.INT().notNull())
                        .primaryKey("id");
        Map<String, Object> row = new HashMap<>(Map.of("id", 1));
        for (int i = 0; i < SAMPLES.size(); i++) {
            schema.physicalColumn("c" + i, SAMPLES.get(i).type);
            row.put("c" + i, SAMPLES.get(i).value);
        }
        SourceTable table = table("shop.types", schema.build());
        table.put(row);
        table.put(Map.of("id", 2));
        run();

        assertThat(
                        db.query(
                                "SELECT TYPENAME FROM SYSCAT.COLUMNS WHERE TABNAME = 'TYPES' AND"
                                        + " COLNO > 0 ORDER BY COLNO"))
                .isEqualTo(SAMPLES.stream().map(sample -> List.of(sample.db2Type)).toList());
        List<List<Object>> rows = db.query("SELECT * FROM SHOP.TYPES ORDER BY ID");
        assertThat(rows.get(0).subList(1, SAMPLES.size() + 1))
                .containsExactlyElementsOf(SAMPLES.stream().map(Sample::stored).toList());
        assertThat(rows.get(1).subList(1, SAMPLES.size() + 1)).containsOnlyNulls();
    }

    @Test
    void constantDefaultsAreKeptAndExpressionsLeftOut() {
        table(
                "shop.defaults",
                Schema.newBuilder()
                        .physicalColumn("id", DataTypes.INT().notNull(), null, "nextval('ids')")
                        .physicalColumn("amount", DataTypes.INT(), null, "5")
                        .physicalColumn("note", DataTypes.VARCHAR(12), null, "it's")
                        .physicalColumn("token", DataTypes.VARCHAR(36), null, "uuid()")
                        .physicalColumn("born", DataTypes.DATE(), null, "0000-00-00")
                        .physicalColumn(
                                "seen", DataTypes.TIMESTAMP(6), null, "CURRENT_TIMESTAMP(6)")
                        .build());
        run();
        db.execute("INSERT INTO SHOP.DEFAULTS (ID) VALUES (1)");

        assertThat(
                        db.query(
                                "SELECT AMOUNT, NOTE, TOKEN, BORN FROM SHOP.DEFAULTS WHERE SEEN IS"
                                        + " NOT NULL"))
                .containsExactly(Arrays.asList(5, "it's", null, null));
    }

    @Test
    void theSourceTimeComesFromTheEventsMetadata() {
        pipeline.sink.put("sink.metadata.source-time-column", "CHANGED_AT");
        SourceTable table =
                table(
                        "shop.times",
                        Schema.newBuilder()
                                .physicalColumn("id", DataTypes.INT().notNull())
                                .build());
        BinaryRecordDataGenerator records =
                new BinaryRecordDataGenerator(new DataType[] {DataTypes.INT()});
        binlog.add(
                DataChangeEvent.insertEvent(
                        table.id, records.generate(new Object[] {1}), Map.of("op_ts", "0")));
        binlog.add(
                DataChangeEvent.replaceEvent(
                        table.id, records.generate(new Object[] {2}), Map.of("op_ts", "1000")));
        run();

        assertThat(db.query("SELECT CHANGED_AT FROM SHOP.TIMES ORDER BY ID"))
                .containsExactly(
                        Collections.singletonList(null),
                        List.of(LocalDateTime.parse("1970-01-01T00:00:01")));
    }
}
