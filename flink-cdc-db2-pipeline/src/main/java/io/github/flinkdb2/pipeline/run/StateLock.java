// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import io.github.flinkdb2.pipeline.config.ConfigException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.ExecutorUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a state folder to one process at a time. */
final class StateLock {
    private static final Logger LOG = LoggerFactory.getLogger(StateLock.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(3);
    private static final int MISSED_BEATS = 4;

    private StateLock() {}

    /** The operating system frees the lock of a local folder when its process dies. */
    static Closeable ofLocal(File folder) throws IOException {
        FileChannel file =
                FileChannel.open(
                        folder.toPath().resolve("lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
        try {
            if (file.tryLock() != null) {
                return file;
            }
        } catch (OverlappingFileLockException heldInThisProcess) {
            LOG.debug("This process holds the lock itself.", heldInThisProcess);
        }
        file.close();
        throw inUse(folder);
    }

    /**
     * Other file systems have no locks. The holder keeps rewriting a file, and a newcomer watches
     * it.
     */
    static Closeable ofRemote(Path folder) throws IOException {
        FileSystem files = folder.getFileSystem();
        Path lease = new Path(folder, "lease");
        if (files.exists(lease)) {
            byte[] before = read(lease);
            for (int beat = 0; beat < MISSED_BEATS; beat++) {
                LockSupport.parkNanos(HEARTBEAT.toNanos());
                if (!Arrays.equals(before, read(lease))) {
                    throw inUse(folder);
                }
            }
        }
        renew(lease);
        ScheduledExecutorService heart =
                Executors.newSingleThreadScheduledExecutor(
                        new ExecutorThreadFactory("state-lease"));
        heart.scheduleWithFixedDelay(
                () -> {
                    try {
                        renew(lease);
                    } catch (IOException e) {
                        LOG.warn("{} could not be renewed. {}", lease, e.getMessage());
                    }
                },
                HEARTBEAT.toMillis(),
                HEARTBEAT.toMillis(),
                TimeUnit.MILLISECONDS);
        return () -> {
            ExecutorUtils.gracefulShutdown(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS, heart);
            files.delete(lease, false);
        };
    }

    private static byte[] read(Path lease) throws IOException {
        try (InputStream in = lease.getFileSystem().open(lease)) {
            return in.readNBytes(100);
        }
    }

    private static void renew(Path lease) throws IOException {
        try (OutputStream out =
                lease.getFileSystem().create(lease, FileSystem.WriteMode.OVERWRITE)) {
            out.write(UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static ConfigException inUse(Object folder) {
        return new ConfigException(
                "Another db2-sync is using "
                        + folder
                        + ". Stop it, or choose another --state-dir.");
    }
}
