// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.replay;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.internal.admin.DeadLetters;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.pipeline.events.EventSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Decides which dead letters can be sent again. Each is followed by the later changes of its rows,
 * read from the source once more, so that every row ends as the source last had it.
 */
@Internal
public final class ReplayPlan {
    private final EventSource source;
    private final SinkInspector db2;
    private final TargetRows target;
    private final Map<String, List<DeadLetters.Letter>> stored;
    private final Map<String, SourceEvent> letters = new LinkedHashMap<>();
    private final Map<String, String> kept = new TreeMap<>();

    /** The letters and all other events of their rows, in the source's order. */
    private final List<SourceEvent> history = new ArrayList<>();

    private final Set<String> located = new HashSet<>();
    private final Set<TableId> truncated = new HashSet<>();
    private final Set<String> sent = new HashSet<>();

    /**
     * @param force whether to send even the letters that may be older than their rows in Db2
     */
    public ReplayPlan(EventSource source, SinkInspector db2, boolean force) throws Exception {
        this.source = source;
        this.db2 = db2;
        this.target = new TargetRows(db2);
        this.stored = lettersOf(source, db2, true);
        source.decoder().open(db2.decoderContext());
        stored.forEach((origin, rows) -> add(origin, rows.get(0).event));
        readHistory();
        if (!force) {
            keepDoubtful();
        }
    }

    /** The pipeline's letters by their origin, oldest first. */
    public static Map<String, List<DeadLetters.Letter>> lettersOf(
            EventSource source, SinkInspector db2, boolean withEvents) throws SQLException {
        List<DeadLetters.Letter> all = new ArrayList<>();
        db2.deadLetters()
                .scan(
                        withEvents,
                        letter -> {
                            if (source.owns(letter.origin)) {
                                all.add(letter);
                            }
                        });
        all.sort(Comparator.comparing(letter -> letter.rejectedAt));
        return all.stream()
                .collect(
                        Collectors.groupingBy(
                                letter -> letter.origin, LinkedHashMap::new, Collectors.toList()));
    }

    private void add(String origin, @Nullable String text) {
        SourceEvent letter = text == null ? null : decode(source.recordOf(origin, text));
        if (letter == null || letter.problem != null) {
            kept.put(
                    origin, letter == null ? "It holds no event." : requireNonNull(letter.problem));
        } else {
            letters.put(origin, letter);
        }
    }

    private SourceEvent decode(DebeziumRecord record) {
        return new SourceEvent(record, source.decoder(), target);
    }

    private void readHistory() throws IOException {
        Set<RowKey> rows = rowsOf(letters.values());
        history.clear();
        located.clear();
        if (!rows.isEmpty()) {
            source.scan(
                    letters.keySet(),
                    record -> {
                        SourceEvent event = decode(record);
                        SourceEvent letter = letters.get(event.origin);
                        truncated.addAll(event.truncated);
                        // The user may have corrected the letter, or replaced the file.
                        if (letter != null
                                && (event.problem != null || event.rows().equals(letter.rows()))) {
                            located.add(event.origin);
                            history.add(letter);
                        } else if (!Collections.disjoint(event.rows(), rows)) {
                            history.add(event);
                        }
                    });
        }
        history.addAll(
                0,
                letters.values().stream()
                        .filter(letter -> !located.contains(letter.origin))
                        .collect(Collectors.toList()));
    }

    private static Set<RowKey> rowsOf(Collection<SourceEvent> events) {
        return events.stream().flatMap(event -> event.rows().stream()).collect(Collectors.toSet());
    }

    private void keepDoubtful() {
        Map<RowKey, Map<String, @Nullable String>> inDb2 = target.read(rowsOf(letters.values()));
        Map<RowKey, List<SourceEvent>> ofRow = new HashMap<>();
        history.forEach(
                event ->
                        event.rows()
                                .forEach(
                                        key ->
                                                ofRow.computeIfAbsent(
                                                                key, unseen -> new ArrayList<>())
                                                        .add(event)));
        for (SourceEvent letter : letters.values()) {
            doubtOf(letter)
                    .or(
                            () ->
                                    letter.rows().stream()
                                            .flatMap(
                                                    key ->
                                                            doubtOf(
                                                                    letter,
                                                                    key,
                                                                    requireNonNull(ofRow.get(key)),
                                                                    inDb2.get(key))
                                                                    .stream())
                                            .findFirst())
                    .ifPresent(
                            doubt ->
                                    kept.put(
                                            letter.origin,
                                            doubt
                                                    + " Delete the letter, or send it with"
                                                    + " --force."));
        }
    }

    private Optional<String> doubtOf(SourceEvent letter) {
        if (letter.changes.stream().anyMatch(target::isOpaque)) {
            return Optional.of("What sink.statement has written since then is not known.");
        } else if (letter.keys.contains(null)
                && letter.changes.size() > requireNonNull(stored.get(letter.origin)).size()) {
            return Optional.of("Some of its rows may have been appended already.");
        } else if (db2.config().truncates() == TruncatePolicy.APPLY
                && letter.changes.stream()
                        .anyMatch(change -> truncated.contains(change.getSchema().getId()))) {
            return Optional.of("Its table was truncated, perhaps after it.");
        } else if (!letter.rows().isEmpty() && !located.contains(letter.origin)) {
            return Optional.of(
                    "The source no longer has its event, so later changes of its row are not"
                            + " known.");
        }
        return Optional.empty();
    }

    /** The row must be as one of its events has left it, or else something other has changed it. */
    private Optional<String> doubtOf(
            SourceEvent letter,
            RowKey key,
            List<SourceEvent> events,
            @Nullable Map<String, @Nullable String> row) {
        if (!events.stream().allMatch(event -> source.areOrdered(letter.origin, event.origin))) {
            return Optional.of(
                    "The changes of its row are in several partitions, so their order is not"
                            + " known.");
        }
        boolean explained;
        if (row == null) {
            explained =
                    events.stream().allMatch(this::isLetter)
                            || events.stream()
                                    .anyMatch(
                                            event ->
                                                    event.changesOf(key)
                                                            .reduce((earlier, last) -> last)
                                                            .filter(ReplayPlan::removes)
                                                            .isPresent())
                            || isLetter(events.get(0));
        } else {
            explained =
                    events.stream()
                            .flatMap(event -> event.changesOf(key))
                            .filter(change -> change.getKind() != RowKind.DELETE)
                            .anyMatch(change -> target.isImageOf(change, key, row));
        }
        return explained
                ? Optional.empty()
                : Optional.of(
                        "Its row in "
                                + key.table
                                + " was changed by something other than this source, and may be"
                                + " newer.");
    }

    private boolean isLetter(SourceEvent event) {
        return letters.get(event.origin) == event;
    }

    private static boolean removes(Change change) {
        return change.getKind() == RowKind.DELETE || change.getKind() == RowKind.UPDATE_BEFORE;
    }

    public int size() {
        return stored.size();
    }

    /** Why each of the other letters is not sent, by its origin. */
    public Map<String, String> kept() {
        return kept;
    }

    /**
     * What to send. Call it again after sending: a running job may meanwhile have written a change
     * that the replay has then overwritten. It returns nothing once the source has no such change.
     */
    public Optional<ReplaySource> next() throws IOException {
        boolean first = sent.isEmpty();
        if (!first) {
            readHistory();
        }
        List<ReplaySource.Entry> entries = new ArrayList<>();
        Set<RowKey> replayed = new HashSet<>();
        for (SourceEvent event : history) {
            boolean sendsLetter = isLetter(event) && !kept.containsKey(event.origin);
            replayed.addAll(sendsLetter ? event.rows() : Set.of());
            BitSet changes = new BitSet();
            IntStream.range(0, event.keys.size())
                    .filter(i -> sendsLetter || replayed.contains(event.keys.get(i)))
                    .forEach(changes::set);
            if ((sendsLetter || !changes.isEmpty()) && sent.add(event.origin)) {
                List<DeadLetters.Letter> rows =
                        sendsLetter ? requireNonNull(stored.get(event.origin)) : List.of();
                entries.add(new ReplaySource.Entry(event.record, changes, null));
                rows.stream()
                        .map(row -> row.rejectedAt)
                        .distinct()
                        .forEach(
                                time ->
                                        entries.add(
                                                new ReplaySource.Entry(
                                                        new DebeziumRecord(
                                                                null, null, event.origin),
                                                        new BitSet(),
                                                        time)));
            }
        }
        return entries.isEmpty()
                ? Optional.empty()
                : Optional.of(new ReplaySource(source.decoder(), entries));
    }
}
