// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.benchmark.Contender.Id;
import io.github.flinkdb2.benchmark.OrderWorkload.Kind;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides what runs where, and how often. What the command line names runs wherever it can. The
 * defaults leave out combinations that tell little, so that a full run stays under 45 minutes.
 */
final class RunPlan {
    private static final Set<Kind> MAIN_WORKLOADS =
            EnumSet.of(Kind.LOAD, Kind.UNIFORM, Kind.SKEWED, Kind.TABLES);

    private final BenchmarkOptions settings;

    RunPlan(BenchmarkOptions settings) {
        this.settings = settings;
    }

    Set<BenchmarkDatabase.Id> databases() {
        return settings.url == null && hasThroughput()
                ? settings.databases
                : Set.of(settings.mainDatabase());
    }

    /** Derby runs only plain inserts, the embedded database the rest, and a given database all. */
    List<Kind> workloadsOn(BenchmarkDatabase.Id database) {
        Set<Kind> named = hasThroughput() ? settings.workloads : Set.of(Kind.UNIFORM);
        return Stream.of(Kind.values())
                .filter(
                        kind ->
                                named.isEmpty()
                                        ? database != BenchmarkDatabase.Id.DELAYED
                                                || MAIN_WORKLOADS.contains(kind)
                                        : named.contains(kind))
                .filter(
                        kind ->
                                database == BenchmarkDatabase.Id.URL
                                        || (kind == Kind.INSERTS)
                                                == (database == BenchmarkDatabase.Id.DERBY))
                .toList();
    }

    /** The number of measured runs of each contender. */
    Map<Id, Integer> runsOf(BenchmarkDatabase.Id database, Kind kind) {
        Map<Id, Integer> runs = new EnumMap<>(Id.class);
        Set<Id> named =
                hasThroughput() ? settings.contenders : Set.of(Id.SINK, Id.SINK_XA, Id.SINK_STAGED);
        for (Id id : named.isEmpty() ? Set.of(Id.SINK, Id.JDBC_TUNED) : named) {
            runs.put(id, settings.repetitions);
        }
        if (named.isEmpty()
                && database == settings.mainDatabase()
                && MAIN_WORKLOADS.contains(kind)) {
            runs.putAll(
                    Map.of(
                            Id.SINK_XA,
                            settings.repetitions,
                            Id.SINK_STAGED,
                            1,
                            Id.JDBC,
                            1,
                            Id.LOOP,
                            1));
            if (kind == Kind.SKEWED) {
                runs.put(Id.SINK_DEAD_LETTER, settings.repetitions);
            }
        }
        if (kind == Kind.JSON || kind == Kind.PARALLEL) {
            // The loop parses nothing, and has one connection.
            runs.remove(Id.LOOP);
        }
        if (database == BenchmarkDatabase.Id.DERBY) {
            // Derby cannot create the tables that these need.
            runs.keySet().removeAll(Set.of(Id.SINK_STAGED, Id.SINK_DEAD_LETTER));
        }
        return runs;
    }

    /** Without it, the section checkpoints asks for the part that compares the guarantees. */
    private boolean hasThroughput() {
        return settings.sections.contains(BenchmarkOptions.Section.THROUGHPUT);
    }
}
