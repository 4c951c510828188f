// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.ColumnFilter;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.metrics.Counter;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Reads events of each format. It reuses buffers, so each subtask needs its own instance. */
final class DebeziumEventDecoder {
    private final EventReader reader = new EventReader();
    private final char[] characters = new char[32 << 10];
    private final @Nullable EventFormat format;
    private final @Nullable TableId defaultTable;
    private final MemorySize maxEventSize;
    private final Counter skipped;
    private final EventChanges changes;
    private final FlatEvents flatEvents;
    private final CanalEvents canalEvents;

    DebeziumEventDecoder(
            Configuration options,
            List<ColumnDeclaration> declarations,
            @Nullable ColumnFilter filter,
            ChangeDecoder.Context context) {
        format = options.getOptional(DebeziumJsonOptions.FORMAT).orElse(null);
        defaultTable =
                options.getOptional(DebeziumJsonOptions.DEFAULT_TABLE)
                        .map(DebeziumEventDecoder::parseTable)
                        .orElse(null);
        maxEventSize = options.get(DebeziumJsonOptions.MAX_EVENT_SIZE);
        skipped = context.metricGroup().counter("numEventsWithoutChange");
        LostValues lostValues = new LostValues(context);
        changes = new EventChanges(options, declarations, filter, lostValues, context);
        flatEvents = new FlatEvents(reader, defaultTable, context.maxCachedTables());
        Configuration asText = CanalTypes.asText(options);
        canalEvents =
                new CanalEvents(
                        reader,
                        new CanalTypes(asText, declarations, context.maxCachedTables()),
                        new EventChanges(asText, declarations, filter, lostValues, context),
                        defaultTable);
    }

    static TableId parseTable(String name) {
        List<String> parts = List.of(name.split("\\.", -1));
        int count = parts.size();
        checkArgument(
                count <= 3 && !parts.contains(""),
                "default-table must be TABLE, DATABASE.TABLE or DATABASE.SCHEMA.TABLE, not '%s'.",
                name);
        return TableId.of(
                count > 1 ? parts.get(0) : null,
                count > 2 ? parts.get(1) : null,
                parts.get(count - 1));
    }

    void decode(@Nullable String value, ChangeDecoder.Output out) {
        String text = value == null ? "" : value;
        checkSize(text.length());
        decode(JsonInput.of(text, characters), null, null, out);
    }

    void decode(
            byte @Nullable [] key,
            byte @Nullable [] value,
            @Nullable String topic,
            ChangeDecoder.Output out) {
        byte[] bytes = value == null ? new byte[0] : value;
        checkSize(bytes.length + (key == null ? 0L : key.length));
        decode(JsonInput.of(bytes), key, topic, out);
    }

    private void checkSize(long size) {
        if (size > maxEventSize.getBytes()) {
            throw new BadInputException(
                    "The event is larger than the limit of "
                            + maxEventSize
                            + ". Raise max-event-size, or leave large columns out with"
                            + " column.exclude.list in Debezium.");
        }
    }

    private void decode(
            JsonInput input,
            byte @Nullable [] key,
            @Nullable String topic,
            ChangeDecoder.Output out) {
        OtherFormats.refuseBinary(input);
        DebeziumEvent event =
                format == null || format == EventFormat.DEBEZIUM_JSON ? reader.read(input) : null;
        EventFormat found =
                format != null ? format : requireNonNull(event).apparentFormat(key != null);
        if (found == EventFormat.CANAL_JSON) {
            if (!canalEvents.decode(input, out)) {
                skipped.inc();
            }
        } else if (found == EventFormat.DEBEZIUM_JSON_FLATTENED) {
            apply(flatEvents.read(input, key != null && readKey(key) != null, topic), key, out);
        } else {
            apply(requireNonNull(event), key, out);
        }
    }

    private void apply(DebeziumEvent event, byte @Nullable [] key, ChangeDecoder.Output out) {
        if (event.carriesNoChange() || "m".equals(event.op)) {
            skipped.inc();
            return;
        }
        OtherFormats.refuse(event);
        TableId table = tableOf(event);
        switch (requireNonNull(event.op)) {
            case "c":
            case "r":
                event.before = null;
                changes.emit(table, event, readKey(key), RowKind.INSERT, out);
                break;
            case "u":
                changes.emit(table, event, readKey(key), RowKind.UPDATE_AFTER, out);
                break;
            case "d":
                event.after = null;
                changes.emit(table, event, readKey(key), RowKind.DELETE, out);
                break;
            case "t":
                out.truncate(table);
                break;
            default:
                throw new BadInputException(
                        String.format(
                                "Table %s: the op %s is none of Debezium's c, r, u, d, t and m."
                                        + " Check what wrote the event.",
                                table, BadValueException.show(event.op)));
        }
    }

    private @Nullable RawRow readKey(byte @Nullable [] key) {
        return key == null ? null : reader.readKey(JsonInput.of(key));
    }

    private TableId tableOf(DebeziumEvent event) {
        if (event.table != null) {
            return TableId.of(event.database, event.schemaName, event.table);
        }
        if (defaultTable == null) {
            throw new BadInputException(
                    "The event has no \"table\" in its \"source\". Keep Debezium's source block, or"
                            + " set default-table.");
        }
        return defaultTable;
    }

    /**
     * The event's text without the columns that the filter leaves out, if it can be read at all.
     */
    String filtered(String text, @Nullable String topic, ColumnFilter filter) {
        try {
            checkSize(text.length());
            JsonInput input = JsonInput.of(text, characters);
            DebeziumEvent event =
                    format == null || format == EventFormat.DEBEZIUM_JSON
                            ? reader.read(input)
                            : null;
            EventFormat found =
                    format != null ? format : requireNonNull(event).apparentFormat(false);
            TableId table;
            if (found == EventFormat.CANAL_JSON) {
                table = canalEvents.tableOf(input);
            } else {
                table =
                        tableOf(
                                found == EventFormat.DEBEZIUM_JSON
                                        ? requireNonNull(event)
                                        : flatEvents.read(input, false, topic));
            }
            return FilteredText.of(text, found, filter.keptOf(table));
        } catch (BadInputException | JsonProcessingException unreadable) {
            return text;
        }
    }
}
