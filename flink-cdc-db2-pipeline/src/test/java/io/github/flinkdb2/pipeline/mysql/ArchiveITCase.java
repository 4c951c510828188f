// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.mysqld.MySqlProcess;
import io.github.flinkdb2.pipeline.testing.ChildProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.FlinkCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked outside of the checkout. Maven runs this after it has built it. */
@Tag("after-package")
class ArchiveITCase extends MySqlTestBase {
    private static Path home;

    /** A plugin's file system, which keeps its files in the local one. */
    public static final class Elsewhere extends LocalFileSystem implements FileSystemFactory {
        @Override
        public String getScheme() {
            return "elsewhere";
        }

        @Override
        public org.apache.flink.core.fs.FileSystem create(URI uri) {
            return this;
        }
    }

    @BeforeAll
    static void unpack(@TempDir Path shared) throws Exception {
        Path archive = Path.of(System.getProperty("archive"));
        assertThat(
                        new ProcessBuilder(
                                        "tar", "-xzf", archive.toString(), "-C", shared.toString())
                                .start()
                                .waitFor())
                .isZero();
        home = shared.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    }

    private ChildProcess db2Sync(Object... arguments) throws IOException {
        return ChildProcess.launcher(home.resolve("bin/db2-sync"), "", folder, arguments);
    }

    @Test
    void theQuickStartRunsAndIbmsDriverIsNamed() throws IOException {
        assertThat(db2Sync(home.resolve("examples/quickstart.yaml")).endsWith(0))
                .contains("SHOP.CUSTOMERS: ");

        Path file =
                file(
                        "source:\n"
                                + "  type: debezium-json\n"
                                + "  path: .\n"
                                + "sink:\n"
                                + "  type: db2\n"
                                + "  url: jdbc:db2://127.0.0.1:"
                                + MySqlProcess.freePort()
                                + "/SAMPLE\n");
        assertThat(db2Sync(file).endsWith(1)).contains("com.ibm.db2:jcc", "lib/");
    }

    @Test
    void mySqlIsSyncedOnceItsDriverIsInLibAndTheStateCanBeOnAPluginsFileSystem()
            throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
        Path file = file(mysql.source("app.\\.*") + Db2Rows.sink("jdbc:db2-embedded:db"));
        String state = "--state-dir=elsewhere://" + folder.resolve("state");
        assertThat(db2Sync(file).endsWith(2))
                .contains("mysql-connector-j", "lib folder of db2-sync");
        Files.copy(
                Path.of(FlinkCluster.jars("mysql-connector-j").get(0)),
                home.resolve("lib/mysql.jar"));
        assertThat(db2Sync(state, file).endsWith(2))
                .contains("No plugin has the file system of elsewhere://");
        addPlugin();

        try (ChildProcess job = db2Sync("-Dexecution.checkpointing.interval=300ms", state, file)) {
            job.untilOutputHas("binlog:");
            assertThat(db2Sync(state, file).endsWith(2)).contains("Another db2-sync is using");
            job.stop();
        }
        sql("INSERT INTO t VALUES (2)");
        try (ChildProcess job = db2Sync(state, file)) {
            job.untilOutputHas("binlog: 1 rows");
            assertThat(job.stop()).contains("Resuming from");
        }
        assertVerified(file);
    }

    private static void addPlugin() throws IOException {
        String name = Elsewhere.class.getName().replace('.', '/') + ".class";
        Path plugin =
                Files.createDirectory(home.resolve("plugins/elsewhere")).resolve("elsewhere.jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugin));
                InputStream bytes = Elsewhere.class.getResourceAsStream("/" + name)) {
            jar.putNextEntry(new JarEntry(name));
            bytes.transferTo(jar);
            jar.putNextEntry(
                    new JarEntry("META-INF/services/" + FileSystemFactory.class.getName()));
            jar.write(Elsewhere.class.getName().getBytes(StandardCharsets.UTF_8));
        }
    }
}
