// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.MathUtils;
import org.jspecify.annotations.Nullable;

/** The row of every workload: 15 mixed columns, of which the first is the key. */
final class Orders {
    record Field(String name, String db2Type, int jdbcType, DataType flinkType) {}

    static final String SCHEMA = "FLINK_DB2_BENCHMARK";
    static final String KEY = "ID";
    static final List<Field> FIELDS =
            List.of(
                    new Field(KEY, "BIGINT", Types.BIGINT, DataTypes.BIGINT().notNull()),
                    new Field("REVISION", "INTEGER", Types.INTEGER, DataTypes.INT()),
                    new Field("CUSTOMER_ID", "BIGINT", Types.BIGINT, DataTypes.BIGINT()),
                    new Field("QUANTITY", "INTEGER", Types.INTEGER, DataTypes.INT()),
                    new Field("PRICE", "DECIMAL(12,2)", Types.DECIMAL, DataTypes.DECIMAL(12, 2)),
                    new Field("TOTAL", "DECIMAL(18,4)", Types.DECIMAL, DataTypes.DECIMAL(18, 4)),
                    new Field("WEIGHT", "DOUBLE", Types.DOUBLE, DataTypes.DOUBLE()),
                    text("STATUS", 16),
                    text("CUSTOMER", 64),
                    text("EMAIL", 64),
                    text("CITY", 32),
                    text("NOTE", 200),
                    new Field("DUE_ON", "DATE", Types.DATE, DataTypes.DATE()),
                    new Field("CREATED_AT", "TIMESTAMP", Types.TIMESTAMP, DataTypes.TIMESTAMP(6)),
                    new Field("UPDATED_AT", "TIMESTAMP", Types.TIMESTAMP, DataTypes.TIMESTAMP(6)));
    static final RowType ROW_TYPE = (RowType) rowOf(Field::flinkType).getLogicalType();

    private static final List<String> STATUSES = List.of("new", "paid", "packed", "shipped");
    private static final List<String> CITIES =
            List.of("Lisbon", "Zürich", "Osaka", "São Paulo", "Oslo");

    /**
     * Flink's connector binds times in the JVM's zone, and January avoids daylight-saving changes.
     */
    private static final LocalDateTime START = LocalDateTime.of(2025, 1, 1, 0, 0);

    /** Rows are copies of templates, so that making one costs a contender almost nothing. */
    static final int TEMPLATES = 4096;

    /** The position of the column that holds a document in one workload. */
    static final int NOTE = 11;

    private static final List<@Nullable Object[]> VALUES =
            IntStream.range(0, TEMPLATES)
                    .<@Nullable Object[]>mapToObj(Orders::newTemplate)
                    .toList();
    private static final List<GenericRowData> ROWS =
            VALUES.stream().map(Orders::toRowData).toList();

    private Orders() {}

    private static Field text(String name, int length) {
        return new Field(name, "VARCHAR(" + length + ")", Types.VARCHAR, DataTypes.VARCHAR(length));
    }

    static DataType rowOf(Function<Field, DataType> typeOf) {
        return DataTypes.ROW(
                FIELDS.stream()
                        .map(each -> DataTypes.FIELD(each.name(), typeOf.apply(each)))
                        .toList());
    }

    static String tableName(int table) {
        return "ORDERS_" + table;
    }

    static String qualifiedName(int table) {
        return SCHEMA + "." + tableName(table);
    }

    static String join(Function<Field, String> part) {
        return FIELDS.stream().map(part).collect(Collectors.joining(", "));
    }

    /** One revision of a row, in JDBC's types. The same arguments give the same values. */
    static @Nullable Object[] values(long id, int revision) {
        @Nullable Object[] values = template(templateOf(id, revision)).clone();
        values[0] = id;
        values[1] = revision;
        return values;
    }

    /** The same revision as Flink's row. */
    static GenericRowData row(RowKind kind, long id, int revision) {
        GenericRowData template = ROWS.get(templateOf(id, revision));
        GenericRowData row = new GenericRowData(kind, FIELDS.size());
        row.setField(0, id);
        row.setField(1, revision);
        for (int i = 2; i < FIELDS.size(); i++) {
            row.setField(i, template.getField(i));
        }
        return row;
    }

    static int templateOf(long id, int revision) {
        return Math.floorMod(MathUtils.longToIntWithBitMixing(id << 32 ^ revision), TEMPLATES);
    }

    static @Nullable Object[] template(int number) {
        return VALUES.get(number);
    }

    private static @Nullable Object[] newTemplate(int number) {
        SplittableRandom random = new SplittableRandom(number);
        long customer = random.nextInt(1_000_000);
        LocalDateTime created = START.plusSeconds(random.nextInt(2_000_000));
        return new Object[] {
            0L,
            0,
            customer,
            1 + random.nextInt(20),
            BigDecimal.valueOf(random.nextInt(1_000_000), 2),
            BigDecimal.valueOf(random.nextLong(10_000_000_000L), 4),
            random.nextInt(100_000) / 8.0,
            STATUSES.get(random.nextInt(STATUSES.size())),
            "Customer number " + customer,
            "customer" + customer + "@example.com",
            CITIES.get(random.nextInt(CITIES.size())),
            random.nextInt(4) == 0
                    ? null
                    : "Leave the parcel at the side door, and ring bell " + random.nextInt(100),
            Date.valueOf(created.toLocalDate().plusDays(7)),
            Timestamp.valueOf(created),
            Timestamp.valueOf(created.plus(random.nextInt(1_000_000_000), ChronoUnit.MICROS))
        };
    }

    private static GenericRowData toRowData(@Nullable Object[] values) {
        GenericRowData row = new GenericRowData(values.length);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof String text) {
                // A format or a shuffle delivers text as bytes, so the workload does too.
                value = StringData.fromBytes(text.getBytes(StandardCharsets.UTF_8));
            } else if (value instanceof BigDecimal number) {
                DecimalType type = (DecimalType) ROW_TYPE.getTypeAt(i);
                value = DecimalData.fromBigDecimal(number, type.getPrecision(), type.getScale());
            } else if (value instanceof Date day) {
                value = (int) day.toLocalDate().toEpochDay();
            } else if (value instanceof Timestamp time) {
                value = TimestampData.fromTimestamp(time);
            }
            row.setField(i, value);
        }
        return row;
    }
}
