// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.internal.field.JsonText;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns a data event into changes. Any other event declares its table's present columns. */
final class CdcEventDecoder implements ChangeDecoder<ChangeEvent> {
    private static final long serialVersionUID = 1L;

    /** The decoder is created in the task that uses it, so it is never serialized. */
    private final transient Function<TableId, RecordLayout> layouts;

    CdcEventDecoder(Function<TableId, RecordLayout> layouts) {
        this.layouts = layouts;
    }

    @Override
    public void decode(ChangeEvent event, Output out) {
        if (event instanceof DataChangeEvent) {
            forEachChange((DataChangeEvent) event, out::emit);
        } else {
            out.declare(layouts.apply(event.tableId()).schema());
        }
    }

    private void forEachChange(DataChangeEvent event, Consumer<Change> out) {
        RecordLayout layout = layouts.apply(event.tableId());
        Instant time = sourceTimeOf(event);
        boolean update = event.op() == OperationType.UPDATE;
        if (event.before() != null) {
            RowKind kind = update ? RowKind.UPDATE_BEFORE : RowKind.DELETE;
            out.accept(layout.changeOf(kind, event.before()).withSourceTime(time));
        }
        if (event.after() != null) {
            RowKind kind = update ? RowKind.UPDATE_AFTER : RowKind.INSERT;
            out.accept(layout.changeOf(kind, event.after()).withSourceTime(time));
        }
    }

    /** A source sends the time under {@code metadata.list: op_ts}. Snapshot rows have 0. */
    private static @Nullable Instant sourceTimeOf(DataChangeEvent event) {
        String millis = event.meta() == null ? "0" : event.meta().getOrDefault("op_ts", "0");
        return millis.equals("0") ? null : Instant.ofEpochMilli(Long.parseLong(millis));
    }

    /** Builds JSON, since the event's toString shows only the addresses of its records. */
    @Override
    public String textOf(ChangeEvent event) {
        Map<String, Object> text =
                new LinkedHashMap<>(Map.of("table", event.tableId().identifier()));
        if (event instanceof DataChangeEvent) {
            DataChangeEvent data = (DataChangeEvent) event;
            text.put("op", data.op().name());
            if (data.before() != null) {
                text.put("before", fieldsOf(data.tableId(), data.before()));
            }
            if (data.after() != null) {
                text.put("after", fieldsOf(data.tableId(), data.after()));
            }
        }
        return JsonText.of(text);
    }

    private Map<String, @Nullable Object> fieldsOf(TableId table, RecordData record) {
        RecordLayout layout = layouts.apply(table);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < layout.schema().getColumns().size(); i++) {
            Object value = layout.valueOf(record, i, Change.ABSENT);
            if (value != Change.ABSENT && (value != null || !layout.isPadded(i))) {
                fields.put(layout.schema().getColumns().get(i).getName(), value);
            }
        }
        return fields;
    }
}
