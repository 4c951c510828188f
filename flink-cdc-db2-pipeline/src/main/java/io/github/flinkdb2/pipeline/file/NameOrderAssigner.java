// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.jspecify.annotations.Nullable;

/** Assigns files in path order, comparing numbers by value: part-2 comes before part-10. */
final class NameOrderAssigner implements FileSplitAssigner {
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final int NUMBER_WIDTH = 40;

    private final TreeMap<String, FileSourceSplit> remaining = new TreeMap<>();

    NameOrderAssigner(Collection<FileSourceSplit> files) {
        addSplits(files);
    }

    private void add(FileSourceSplit file) {
        String path = file.path().getPath();
        remaining.put(
                NUMBER.matcher(path).replaceAll(NameOrderAssigner::padded) + '\0' + path, file);
    }

    private static String padded(MatchResult digits) {
        return "0".repeat(Math.max(0, NUMBER_WIDTH - digits.group().length())) + digits.group();
    }

    @Override
    public Optional<FileSourceSplit> getNext(@Nullable String hostname) {
        return Optional.ofNullable(remaining.pollFirstEntry()).map(Map.Entry::getValue);
    }

    @Override
    public void addSplits(Collection<FileSourceSplit> files) {
        files.forEach(this::add);
    }

    @Override
    public Collection<FileSourceSplit> remainingSplits() {
        return new ArrayList<>(remaining.values());
    }
}
