// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.FieldType;
import io.github.flinkdb2.internal.field.SourceType;
import io.github.flinkdb2.internal.field.StringFields;
import io.github.flinkdb2.internal.field.TemporalFields;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;

/** Canal sends every value as text, and names each column's type as MySQL does. */
final class CanalTypes {
    private static final Pattern CHOICE = Pattern.compile("(?is)(enum|set)\\((.*)\\)");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,20}");

    private final SchemalessTypes shared;
    private final TimeClamping clamping;
    private final List<ColumnDeclaration> declarations;
    private final Map<TableId, Map.Entry<String, EventSchema>> latest;

    CanalTypes(Configuration asText, List<ColumnDeclaration> declarations, int maxTables) {
        this.shared = new SchemalessTypes(asText);
        this.clamping = asText.get(DebeziumJsonOptions.CLAMP_TIMES);
        this.declarations = declarations;
        this.latest = new RecentlyUsed<>(maxTables);
    }

    /** Debezium's handling modes that come closest to Canal's text. */
    static Configuration asText(Configuration options) {
        return new Configuration(options)
                .set(DebeziumJsonOptions.DECIMAL_HANDLING_MODE, DecimalHandlingMode.STRING)
                .set(DebeziumJsonOptions.TIME_PRECISION_MODE, TimePrecisionMode.ISOSTRING);
    }

    EventSchema schemaOf(TableId table, String mysqlTypes, EventReader reader) {
        Map.Entry<String, EventSchema> known = latest.get(table);
        if (known != null && known.getKey().equals(mysqlTypes)) {
            return known.getValue();
        }
        RawRow columns = new RawRow();
        reader.readRow(JsonInput.of(mysqlTypes), columns);
        FieldSchema row = new FieldSchema();
        row.fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            FieldSchema field = new FieldSchema();
            field.field = columns.name(i);
            String inMySql = String.valueOf(columns.value(i));
            field.resolved =
                    clamping.applyTo(
                            declarations.stream()
                                    .filter(declared -> declared.covers(table, field.field))
                                    .findFirst()
                                    .map(declared -> typeOf(declared.type()))
                                    .orElseGet(() -> typeOf(inMySql)));
            row.fields.add(field);
        }
        EventSchema schema = EventSchema.ofRow(row, name -> false);
        latest.put(table, Map.entry(mysqlTypes, schema));
        return schema;
    }

    private FieldType typeOf(String inMySql) {
        Matcher choice = CHOICE.matcher(inMySql);
        if (!choice.matches()) {
            return typeOf(SourceType.parse(inMySql));
        }
        List<String> labels =
                LABEL.matcher(choice.group(2))
                        .results()
                        .map(label -> label.group(1).replace("''", "'"))
                        .collect(Collectors.toList());
        boolean isSet = choice.group(1).equalsIgnoreCase("set");
        return StringFields.text(ColumnType.string(choice.group(2).length()))
                .precededBy(value -> labelsOf(asNumber(value), labels, isSet));
    }

    private FieldType typeOf(SourceType type) {
        ColumnType binary = type.binaryType();
        if (binary != null) {
            return StringFields.bytes(binary, BinaryEncoding.BYTES).precededBy(CanalTypes::asBytes);
        } else if (type.name.equals("DATETIME") || type.name.equals("TIMESTAMP")) {
            return TemporalFields.timestamp(
                    Math.min(Objects.requireNonNullElse(type.length, 6), 9), TimeUnit.MILLISECONDS);
        }
        FieldType known = shared.declared(type);
        if (known == null) {
            return StringFields.text(ColumnType.TEXT);
        }
        // The shared types would take the digits of these for base64.
        return type.unsignedBits() > 0 || type.name.equals("BIT") || type.name.startsWith("BOOL")
                ? known.precededBy(CanalTypes::asNumber)
                : known;
    }

    private static Object asNumber(Object value) {
        if (!(value instanceof String) || !WHOLE_NUMBER.matcher((String) value).matches()) {
            return value;
        }
        BigInteger number = new BigInteger((String) value);
        return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }

    /** Each character stands for one byte. */
    private static Object asBytes(Object value) {
        String text = value.toString();
        if (!StandardCharsets.ISO_8859_1.newEncoder().canEncode(text)) {
            throw BadValueException.isNot(value, "bytes as Canal writes them");
        }
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The binlog has the position of an ENUM's label, and a bit for each label of a SET. */
    private static Object labelsOf(Object value, List<String> labels, boolean isSet) {
        if (!(value instanceof Number)) {
            return value;
        }
        long number = ((Number) value).longValue();
        if (isSet) {
            return IntStream.range(0, Math.min(labels.size(), Long.SIZE))
                    .filter(bit -> (number >>> bit & 1) == 1)
                    .mapToObj(labels::get)
                    .collect(Collectors.joining(","));
        } else if (number < 0 || number > labels.size()) {
            throw BadValueException.isNot(value, "the position of one of the ENUM's labels");
        }
        return number == 0 ? "" : labels.get((int) number - 1);
    }
}
