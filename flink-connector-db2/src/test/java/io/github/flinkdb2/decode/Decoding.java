// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;

/** Drives a decoder as the sink does: a serialized copy, opened against some Db2 columns. */
public final class Decoding<T> implements ChangeDecoder.Context, ChangeDecoder.Output {
    public final List<TableId> truncated = new ArrayList<>();
    public final ChangeDecoder<T> decoder;

    private final BiFunction<TableId, String, ColumnType> targetTypes;
    private final List<Change> changes = new ArrayList<>();

    public Decoding(ChangeDecoder<T> decoder) {
        this(decoder, (table, column) -> null);
    }

    public Decoding(ChangeDecoder<T> decoder, BiFunction<TableId, String, ColumnType> targetTypes) {
        this.targetTypes = targetTypes;
        try {
            this.decoder = InstantiationUtil.clone(decoder);
            this.decoder.open(this);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    public List<Change> decode(T element) {
        changes.clear();
        try {
            decoder.decode(element, this);
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
        return List.copyOf(changes);
    }

    public Change one(T element) {
        List<Change> found = decode(element);
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    /** Each change as its kind and values, such as {@code +I[1, a]}. */
    public List<String> show(T element) {
        return decode(element).stream()
                .map(
                        change ->
                                change.getKind().shortString()
                                        + valuesOf(change).stream().map(Decoding::text).toList())
                .toList();
    }

    public static List<Object> valuesOf(Change change) {
        return IntStream.range(0, change.getSchema().getColumns().size())
                .mapToObj(change::getValue)
                .toList();
    }

    /** Bytes in hex, and decimals with no exponent. */
    public static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : String.valueOf(value);
    }

    @Override
    public Optional<ColumnType> targetType(TableId table, String column) {
        return Optional.ofNullable(targetTypes.apply(table, column));
    }

    @Override
    public MetricGroup metricGroup() {
        return new UnregisteredMetricsGroup();
    }

    @Override
    public void emit(Change change) {
        changes.add(change);
    }

    @Override
    public void declare(TableSchema schema) {
        throw new AssertionError("Nothing is declared without a row.");
    }

    @Override
    public void truncate(TableId table) {
        truncated.add(table);
    }
}
