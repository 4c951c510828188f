// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** A seeded sequence of changes, and the model of the rows that it leaves. */
final class OrderWorkload {
    enum Kind {
        LOAD("Initial load"),
        UNIFORM("Uniform updates"),
        SKEWED("Skewed changes"),
        TABLES("Skewed changes, 200 tables"),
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

    /** Skewed changes are deduplicated, so it takes more of them to fill several buffers. */
    private static final int SKEWED_CHANGES_PER_KEY = 4;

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
                    case LOAD, INSERTS -> IntStream.range(0, keyCount).toArray();
                    case UNIFORM -> random.ints(keyCount, 0, keyCount).toArray();
                    case SKEWED, TABLES -> zipf(keyCount, random);
                };
        if (kind == Kind.SKEWED || kind == Kind.TABLES) {
            IntStream.range(0, size())
                    .filter(change -> random.nextDouble() < DELETE_SHARE)
                    .forEach(deletes::set);
        }
    }

    static OrderWorkload of(Kind kind, int keyCount) {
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
        return random.doubles((long) SKEWED_CHANGES_PER_KEY * count, 0, cumulative[count - 1])
                .mapToInt(point -> Arrays.binarySearch(cumulative, point))
                .map(found -> byRank.get(found < 0 ? -found - 1 : found))
                .toArray();
    }

    static int tableOf(long key, int tables) {
        return Math.floorMod(key, tables);
    }

    int size() {
        return keys.length;
    }

    boolean isPreloaded() {
        return kind != Kind.LOAD && kind != Kind.INSERTS;
    }

    int key(int change) {
        return keys[change];
    }

    /** The revision that a change leaves its row at. */
    int revision(int change) {
        return deletes.get(change) ? ABSENT : change + 1;
    }

    RowData row(int change) {
        RowKind upsert = isPreloaded() ? RowKind.UPDATE_AFTER : RowKind.INSERT;
        return Orders.toRowData(
                deletes.get(change) ? RowKind.DELETE : upsert,
                Orders.values(keys[change], change + 1));
    }

    /** The key of a row that is written to each table before the clock starts. */
    int warmUpKey(int table) {
        return table - tables;
    }

    /** Each key's revision after the last change. */
    int[] finalRevisions() {
        int[] revisions = new int[keyCount];
        Arrays.fill(revisions, isPreloaded() ? PRELOADED : ABSENT);
        for (int change = 0; change < size(); change++) {
            revisions[keys[change]] = revision(change);
        }
        return revisions;
    }
}
