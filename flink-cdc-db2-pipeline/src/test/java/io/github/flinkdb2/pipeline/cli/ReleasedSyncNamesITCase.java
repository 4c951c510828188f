// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** db2-sync and its jars still know the names in {@code tools/released}. */
class ReleasedSyncNamesITCase {
    private static final String RELEASED = "../tools/released/";
    private static final String JSON_SOURCE = "type: debezium-json, path: events.jsonl";
    private static final String MYSQL_SOURCE =
            "type: mysql, hostname: 127.0.0.1, username: sync, password: secret, tables:"
                    + " shop.orders";

    @TempDir Path folder;
    @AutoClose final EmbeddedDb2 db2 = EmbeddedDb2.inMemory();

    /** Writes a valid file with these settings added to a section, or to a type of source. */
    private Path file(String section, String settings) throws IOException {
        Map<String, String> sections = new HashMap<>();
        sections.put("source", section.equals("mysql") ? MYSQL_SOURCE : JSON_SOURCE);
        sections.put("sink", "type: db2, sink.transactional-id-prefix: test, url: " + db2.url());
        sections.merge(
                List.of("mysql", "debezium-json").contains(section) ? "source" : section,
                settings,
                (required, added) -> required + ", " + added);
        String yaml =
                sections.entrySet().stream()
                        .map(entry -> yaml(entry.getKey(), entry.getValue()))
                        .collect(Collectors.joining("\n"));
        return Files.writeString(Files.createTempFile(folder, "job", ".yaml"), yaml);
    }

    private static String yaml(String heading, String settings) {
        Map<String, String> lineByKey = new HashMap<>();
        for (String setting : settings.split(", ")) {
            String[] keyAndValue = setting.split(": ", 2);
            lineByKey.put(keyAndValue[0], "%s: '%s'".formatted(keyAndValue[0], keyAndValue[1]));
        }
        boolean isList = List.of("route", "transform").contains(heading);
        return heading + (isList ? ":\n- " : ":\n  ") + String.join("\n  ", lineByKey.values());
    }

    /** This command checks the whole file, but does not connect to the source. */
    private Running read(String section, String settings) throws IOException {
        return InProcess.db2Sync("transactions", file(section, settings));
    }

    @ParameterizedTest
    @CsvFileSource(files = RELEASED + "db2-sync-keys.txt", delimiter = '|')
    void acceptsItsOwnKey(String section, String settings) throws IOException {
        assertThat(read(section, settings).endsWith(0)).contains("No transaction of");
    }

    @ParameterizedTest
    @CsvFileSource(files = RELEASED + "sink-options.txt", delimiter = '|')
    void acceptsTheSinkOption(String settings) throws IOException {
        assertThat(read("sink", settings).endsWith(0)).contains("No transaction of");
    }

    @ParameterizedTest
    @CsvFileSource(files = RELEASED + "debezium-json-options.txt", delimiter = '|')
    void acceptsTheDebeziumJsonOption(String settings) throws IOException {
        assertThat(read("debezium-json", settings).endsWith(0)).contains("No transaction of");
    }

    /** If unknown keys were ignored, the tests above would pass after any renaming. */
    @ParameterizedTest
    @ValueSource(strings = {"debezium-json", "mysql", "sink", "route", "transform", "pipeline"})
    void refusesAnUnknownKey(String section) throws IOException {
        assertThat(read(section, "unheard-of: 1").endsWith(2)).contains("'unheard-of'");
    }

    @ParameterizedTest
    @CsvFileSource(files = RELEASED + "db2-sync-commands.txt", delimiter = '|')
    void runsTheCommand(String commandLine, int exitCode, String output) throws IOException {
        Files.createFile(folder.resolve("events.jsonl"));
        Map<String, Object> paths =
                Map.of(
                        "DIR", folder.resolve("state"),
                        "FILE", file("debezium-json", "path: events.jsonl"),
                        "FILE_WITHOUT_EVENTS", file("debezium-json", "path: missing.jsonl"));
        Object[] arguments =
                Stream.of(commandLine.split(" "))
                        .map(word -> paths.getOrDefault(word, word))
                        .toArray();

        assertThat(InProcess.db2Sync(arguments).endsWith(exitCode)).contains(output);
    }

    @Test
    void theLauncherReadsTheEnvironment() throws Exception {
        Path file = file("sink", "sink.transactional-id-prefix: ${env:PREFIX}");
        Path log = folder.resolve("output.log");
        ProcessBuilder launcher =
                new ProcessBuilder("../bin/db2-sync", "transactions", file.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile());
        launcher.environment().put("DB2_SYNC_BUILD", "never");
        launcher.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XshowSettings:vm");
        launcher.environment().put("PREFIX", "from-outside");

        int exitCode = launcher.start().waitFor();

        assertThat(Files.readString(log))
                .contains("VM settings:", "No transaction of 'from-outside'");
        assertThat(exitCode).isZero();
    }

    @ParameterizedTest
    @CsvFileSource(files = RELEASED + "service-files.txt")
    void theServiceFileNamesAProviderOfThisProject(Class<?> service) throws Exception {
        List<String> providers = new ArrayList<>();
        String name = "META-INF/services/" + service.getName();
        for (URL file : Collections.list(getClass().getClassLoader().getResources(name))) {
            if (!file.getPath().contains("/test-classes/")) {
                try (InputStream in = file.openStream()) {
                    new String(in.readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .forEach(providers::add);
                }
            }
        }

        assertThat(providers)
                .filteredOn(provider -> provider.startsWith("io.github.flinkdb2."))
                .isNotEmpty()
                .extracting((String provider) -> service.isAssignableFrom(Class.forName(provider)))
                .containsOnly(true);
    }

    @Test
    @Tag("after-package")
    void theClusterJarKeepsItsMainClass() throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("shaded.jar"))) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo("io.github.flinkdb2.pipeline.ClusterMain");
            assertThat(jar.getEntry("io/github/flinkdb2/pipeline/ClusterMain.class")).isNotNull();
        }
    }
}
