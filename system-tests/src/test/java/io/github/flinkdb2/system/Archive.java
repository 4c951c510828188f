// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The archive that the build has made, unpacked outside of the checkout. */
final class Archive {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    static final String VERSION = System.getProperty("project.version");

    final Path home;

    Archive(Path folder) throws IOException {
        Path archive =
                CHECKOUT.resolve("flink-cdc-db2-pipeline/target/db2-sync-" + VERSION + ".tar.gz");
        new Program(folder, Map.of(), "tar", "-xzf", archive).endsWith(0);
        home = Files.move(folder.resolve("db2-sync-" + VERSION), folder.resolve("my tools"));
    }

    Program run(Path folder, Object... arguments) throws IOException {
        return run(folder, Map.of(), arguments);
    }

    Program run(Path folder, Map<String, String> variables, Object... arguments)
            throws IOException {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("JAVA_OPTS", Program.QUICK_JVM);
        return new Program(
                folder,
                environment,
                Stream.concat(Stream.of(home.resolve("bin/db2-sync")), Stream.of(arguments))
                        .toArray());
    }

    /** The jar on the tests' class path that holds the class. */
    static Path jarOf(String className) throws Exception {
        return Path.of(
                Class.forName(className, false, Archive.class.getClassLoader())
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
    }

    /** The rows of an embedded database that no process has open, each as a|b|null. */
    static List<String> rows(Path database, String query) {
        try (EmbeddedDb2 db2 = EmbeddedDb2.at(database)) {
            return db2.query(query).stream().map(Archive::text).toList();
        }
    }

    static String text(List<Object> row) {
        return row.stream()
                .map(
                        value ->
                                value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : value instanceof BigDecimal number
                                                ? number.stripTrailingZeros().toPlainString()
                                                : String.valueOf(value))
                .collect(Collectors.joining("|"));
    }
}
