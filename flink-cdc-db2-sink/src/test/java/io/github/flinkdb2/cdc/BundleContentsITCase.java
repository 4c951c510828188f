// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.flink.cdc.common.factories.Factory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the jar for Flink CDC's lib folder holds. */
@Tag("bundle")
class BundleContentsITCase {

    @Test
    void itHoldsOnlyTheSinkARelocatedJacksonAndTheirNotices() throws Exception {
        Path bundle =
                Path.of(
                        Db2DataSinkFactory.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI());
        try (ZipFile jar = new ZipFile(bundle.toFile())) {
            List<String> files =
                    jar.stream()
                            .filter(entry -> !entry.isDirectory())
                            .map(ZipEntry::getName)
                            .toList();
            assertThat(files)
                    .filteredOn(name -> name.endsWith(".class"))
                    .allMatch(name -> name.startsWith("io/github/flinkdb2/"))
                    .noneMatch(name -> name.contains("/testkit/"))
                    .contains("io/github/flinkdb2/shaded/jackson/core/JsonFactory.class");
            assertThat(files)
                    .filteredOn(name -> name.startsWith("META-INF/services/"))
                    .containsExactly("META-INF/services/" + Factory.class.getName());
            assertThat(files).contains("META-INF/LICENSE");
            assertThat(jar.getInputStream(jar.getEntry("META-INF/NOTICE")))
                    .asString(StandardCharsets.UTF_8)
                    .startsWith("Flink connector for Db2")
                    .contains("jackson-databind", "FastDoubleParser");
        }
    }
}
