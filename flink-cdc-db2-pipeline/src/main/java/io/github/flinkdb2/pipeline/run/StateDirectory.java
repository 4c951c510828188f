// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.pipeline.config.ConfigException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.jspecify.annotations.Nullable;

/**
 * The folder of a job's checkpoints, held by one process at a time. Each run has a subfolder.
 * Checkpoint ids rise from run to run, so the newest is found without trusting a clock.
 */
@Internal
public final class StateDirectory implements AutoCloseable {
    private static final String METADATA = "_metadata";
    private static final String RUN_PREFIX = "run-";

    private final Path root;
    private final FileSystem files;
    private final boolean temporary;
    private final Closeable lock;
    private final Path run;

    private StateDirectory(Path root, boolean temporary) throws IOException {
        this.root = root;
        this.files = root.getFileSystem();
        this.temporary = temporary;
        this.run = new Path(root, RUN_PREFIX + UUID.randomUUID());
        files.mkdirs(root);
        this.lock =
                root.toUri().getScheme().equals("file")
                        ? StateLock.ofLocal(new File(root.getPath()))
                        : StateLock.ofRemote(root);
    }

    /**
     * Opens a local folder or a URI. If it is null, opens a temporary folder that closing deletes.
     */
    public static StateDirectory open(@Nullable String root) {
        try {
            if (root == null) {
                return new StateDirectory(
                        local(Files.createTempDirectory("db2-sync-").toString()), true);
            }
            return new StateDirectory(
                    root.matches("[a-z][a-z0-9+.-]+:/.*") ? new Path(root) : local(root), false);
        } catch (UnsupportedFileSystemSchemeException e) {
            throw new ConfigException(
                    "--state-dir: No plugin has the file system of "
                            + requireNonNull(root).replaceFirst(":.*", "")
                            + "://. Put Flink's jar for it in a folder of its own under plugins.",
                    e);
        } catch (IOException e) {
            throw new ConfigException("Cannot keep checkpoints in a folder: " + e, e);
        }
    }

    private static Path local(String folder) {
        return new Path(new File(folder).getAbsoluteFile().toURI());
    }

    /** Where this run's checkpoints and savepoint go. */
    String uri() {
        return run.toString();
    }

    /** Finds the checkpoint or savepoint to resume from, and deletes all other runs' folders. */
    public Optional<String> newest() throws IOException {
        List<Path> runs =
                list(root).stream()
                        .map(FileStatus::getPath)
                        .filter(entry -> entry.getName().matches(RUN_PREFIX + "[-0-9a-f]{36}"))
                        .collect(Collectors.toList());
        TreeMap<Long, Map.Entry<Path, Path>> byId = new TreeMap<>();
        for (Path earlier : runs) {
            for (Path metadata : metadataBelow(earlier, 3)) {
                byId.put(checkpointId(metadata), Map.entry(earlier, metadata.getParent()));
            }
        }
        Optional<Map.Entry<Path, Path>> newest =
                Optional.ofNullable(byId.lastEntry()).map(Map.Entry::getValue);
        for (Path earlier : runs) {
            if (newest.isEmpty() || !newest.get().getKey().equals(earlier)) {
                files.delete(earlier, true);
            }
        }
        return newest.map(found -> found.getValue().toString());
    }

    private List<FileStatus> list(Path folder) throws IOException {
        return List.of(Objects.requireNonNullElse(files.listStatus(folder), new FileStatus[0]));
    }

    private List<Path> metadataBelow(Path folder, int depth) throws IOException {
        List<Path> found = new ArrayList<>();
        for (FileStatus entry : list(folder)) {
            if (entry.isDir() && depth > 1) {
                found.addAll(metadataBelow(entry.getPath(), depth - 1));
            } else if (entry.getPath().getName().equals(METADATA)) {
                found.add(entry.getPath());
            }
        }
        return found;
    }

    private long checkpointId(Path metadata) {
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(files.open(metadata)))) {
            return Checkpoints.loadCheckpointMetadata(
                            in, getClass().getClassLoader(), metadata.getParent().toString())
                    .getCheckpointId();
        } catch (IOException | IllegalArgumentException e) {
            // There is no fallback, since an older checkpoint would repeat committed changes.
            throw new ConfigException(
                    String.format(
                            "The checkpoint %s is damaged. Restore it, or delete %s to start"
                                    + " again.",
                            metadata, root),
                    e);
        }
    }

    /** Whether a job has read its source to the end. Flink keeps no checkpoint of such a job. */
    public boolean isFinished() throws IOException {
        return files.exists(new Path(root, "finished"));
    }

    void markFinished() throws IOException {
        files.create(new Path(root, "finished"), FileSystem.WriteMode.OVERWRITE).close();
    }

    @Override
    public void close() throws IOException {
        lock.close();
        if (temporary) {
            files.delete(root, true);
        }
    }
}
