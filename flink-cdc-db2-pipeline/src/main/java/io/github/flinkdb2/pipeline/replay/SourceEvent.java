// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.replay;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.model.BadRowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One event, decoded outside of a job. */
final class SourceEvent implements ChangeDecoder.Output {
    final DebeziumRecord record;
    final String origin;
    final List<Change> changes = new ArrayList<>();

    /** The row of each change, or null where the change can only add one. */
    final List<@Nullable RowKey> keys = new ArrayList<>();

    final List<TableId> truncated = new ArrayList<>();

    /** Why the event cannot be decoded, if so. */
    @Nullable String problem;

    SourceEvent(DebeziumRecord record, ChangeDecoder<DebeziumRecord> decoder, TargetRows target) {
        this.record = record;
        this.origin = requireNonNull(record.origin);
        try {
            decoder.decode(record, this);
            changes.forEach(change -> keys.add(target.keyOf(change)));
        } catch (BadInputException | BadRowException e) {
            problem = e.getMessage();
            changes.clear();
            keys.clear();
        } catch (Exception e) {
            throw new Db2SinkException(origin + " could not be read. " + e.getMessage(), e);
        }
    }

    Set<RowKey> rows() {
        return keys.stream().filter(Objects::nonNull).collect(Collectors.toSet());
    }

    Stream<Change> changesOf(RowKey key) {
        return IntStream.range(0, keys.size())
                .filter(i -> key.equals(keys.get(i)))
                .mapToObj(changes::get);
    }

    @Override
    public void emit(Change change) {
        changes.add(change);
    }

    @Override
    public void declare(TableSchema schema) {}

    @Override
    public void truncate(TableId table) {
        truncated.add(table);
    }
}
