// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** A seeded sequence of changes that has no end. Each run takes as many as its time allows. */
final class OrderWorkload {
    enum Kind {
        LOAD("Initial load"),
        UNIFORM("Uniform updates"),
        SKEWED("Skewed changes"),
        TABLES("Skewed changes, 200 tables"),
        PARALLEL("Uniform updates, parallelism 2"),
        JSON("Uniform updates as Debezium JSON"),
        DOCUMENTS("Updates beside a 32 KB document"),
        INSERTS("Plain inserts");

        final String title;

        Kind(String title) {
            this.title = title;
        }
    }

    /** The revision of a row that is there before the first change. Change n writes n + 1. */
    static final int PRELOADED = 0;

    /** The revision of a row that does not exist. */
    static final int ABSENT = -1;

    private static final int MANY_TABLES = 200;
    private static final double DELETE_SHARE = 0.1;

    /** The sequence of keys repeats after this many draws for each key. */
    private static final int DRAWS_PER_KEY = 8;

    private static final int KEYS_PER_DOCUMENT = 50;
    private static final List<String> DOCUMENTS =
            IntStream.range(0, 64).mapToObj(OrderWorkload::newDocument).toList();
    private static final List<StringData> DOCUMENT_DATA =
            DOCUMENTS.stream()
                    .map(text -> StringData.fromBytes(text.getBytes(StandardCharsets.UTF_8)))
                    .toList();

    final Kind kind;
    final int tables;
    final int keyCount;
    private final int[] keys;
    private final BitSet deletes = new BitSet();

    OrderWorkload(Kind kind, int keyCount, int tables) {
        this.keyCount = keyCount;
        this.kind = kind;
        this.tables = tables;
        SplittableRandom random = new SplittableRandom(1);
        keys =
                switch (kind) {
                    case LOAD, INSERTS -> new int[0];
                    case SKEWED, TABLES -> zipf(keyCount, random);
                    default -> random.ints((long) DRAWS_PER_KEY * keyCount, 0, keyCount).toArray();
                };
        if (kind == Kind.SKEWED || kind == Kind.TABLES) {
            IntStream.range(0, keys.length)
                    .filter(change -> random.nextDouble() < DELETE_SHARE)
                    .forEach(deletes::set);
        }
    }

    static OrderWorkload of(Kind kind, int rows) {
        int keyCount = kind == Kind.DOCUMENTS ? Math.max(rows / KEYS_PER_DOCUMENT, 1) : rows;
        return new OrderWorkload(kind, keyCount, kind == Kind.TABLES ? MANY_TABLES : 1);
    }

    /** Draws keys from a Zipf distribution with exponent 1, with the frequent keys scattered. */
    private static int[] zipf(int count, SplittableRandom random) {
        List<Integer> byRank =
                IntStream.range(0, count).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(byRank, new Random(1));
        double[] cumulative =
                IntStream.rangeClosed(1, count).mapToDouble(rank -> 1.0 / rank).toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        return random.doubles((long) DRAWS_PER_KEY * count, 0, cumulative[count - 1])
                .mapToInt(point -> Arrays.binarySearch(cumulative, point))
                .map(found -> byRank.get(found < 0 ? -found - 1 : found))
                .toArray();
    }

    private static String newDocument(int number) {
        return new SplittableRandom(number)
                .ints(32 << 10, 'a', 'z' + 1)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    static int tableOf(long key, int tables) {
        return Math.floorMod(key, tables);
    }

    int parallelism() {
        return kind == Kind.PARALLEL ? 2 : 1;
    }

    /** Each key belongs to one source subtask, as it does to one partition of a topic. */
    int subtaskOf(int change) {
        return key(change) % parallelism();
    }

    boolean isPreloaded() {
        return keys.length > 0;
    }

    int key(int change) {
        return isPreloaded() ? keys[change % keys.length] : change;
    }

    /** The revision that a change leaves its row at. */
    int revision(int change) {
        return isPreloaded() && deletes.get(change % keys.length) ? ABSENT : change + 1;
    }

    String db2TypeOf(Orders.Field field) {
        return kind == Kind.DOCUMENTS && field == Orders.FIELDS.get(Orders.NOTE)
                ? "CLOB(1M)"
                : field.db2Type();
    }

    @Nullable Object[] values(long key, int revision) {
        @Nullable Object[] values = Orders.values(key, revision);
        if (kind == Kind.DOCUMENTS) {
            values[Orders.NOTE] = DOCUMENTS.get(Math.floorMod(key, DOCUMENTS.size()));
        }
        return values;
    }

    void emit(int change, Consumer<RowData> out) {
        if (kind == Kind.DOCUMENTS) {
            out.accept(row(RowKind.UPDATE_BEFORE, key(change), PRELOADED));
        }
        RowKind upsert = isPreloaded() ? RowKind.UPDATE_AFTER : RowKind.INSERT;
        out.accept(
                row(revision(change) == ABSENT ? RowKind.DELETE : upsert, key(change), change + 1));
    }

    RowData row(RowKind rowKind, long key, int revision) {
        GenericRowData row = Orders.row(rowKind, key, revision);
        if (kind == Kind.DOCUMENTS) {
            row.setField(Orders.NOTE, DOCUMENT_DATA.get(Math.floorMod(key, DOCUMENTS.size())));
        }
        return row;
    }

    /** The key of a row that is written to each table before the clock starts. */
    int warmUpKey(int table) {
        return table - tables;
    }
}
