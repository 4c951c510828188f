// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JarContentsITCase {
    private JarFile jar;

    @BeforeEach
    void open() throws IOException {
        jar = new JarFile(System.getProperty("sql.jar"));
    }

    @AfterEach
    void close() throws IOException {
        jar.close();
    }

    private List<String> files() {
        return jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }

    private String read(String name) {
        try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void everyClassIsInOurOwnPackages() {
        assertThat(files())
                .filteredOn(name -> name.endsWith(".class") || !name.startsWith("META-INF/"))
                .contains(
                        "io/github/flinkdb2/Db2Sink.class",
                        "io/github/flinkdb2/shaded/jackson/core/JsonParser.class")
                .allMatch(
                        name ->
                                name.startsWith("io/github/flinkdb2/")
                                        && !name.contains("/testkit/"));
    }

    @Test
    void noClassNeedsAnotherJacksonOrMoreThanJava11() {
        int java11 = 55;
        assertThat(files())
                .filteredOn(name -> name.endsWith(".class"))
                .noneMatch(name -> read(name).contains("com/fasterxml/"))
                .allMatch(name -> read(name).charAt(7) <= java11);
    }

    @Test
    void theOnlyServiceIsTheTableFactory() {
        assertThat(files())
                .filteredOn(name -> name.startsWith("META-INF/services/"))
                .containsExactly("META-INF/services/org.apache.flink.table.factories.Factory");
    }

    @Test
    void theNoticeNamesEachBundledLibrary() {
        List<String> libraries =
                files().stream()
                        .filter(
                                name ->
                                        name.endsWith("/pom.properties")
                                                && !name.contains("io.github.flinkdb2"))
                        .map(name -> name.split("/")[2] + ":" + name.split("/")[3])
                        .toList();
        assertThat(libraries).isNotEmpty();
        assertThat(read("META-INF/NOTICE"))
                .startsWith("Flink connector for Db2")
                .contains(libraries)
                .contains("FastDoubleParser");
        assertThat(read("META-INF/LICENSE")).contains("Apache License");
        assertThat(files()).contains("META-INF/FastDoubleParser-LICENSE");
    }
}
