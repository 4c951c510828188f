// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.ChildProcess;
import io.github.flinkdb2.pipeline.testing.Shop;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's first command, through the launcher script. */
class QuickstartITCase {

    @Test
    void writesTheShopAndDoesSoAgain(@TempDir Path folder) throws IOException {
        // A copy, so that the database is not the one in the checkout.
        Path examples = Files.createDirectories(folder.resolve("my examples/shop")).getParent();
        Path file =
                Files.copy(
                        Shop.ROOT.resolve("examples/quickstart.yaml"),
                        examples.resolve("quickstart.yaml"));
        Files.copy(
                Shop.FOLDER.resolve("with-source-types.jsonl"),
                examples.resolve("shop/with-source-types.jsonl"));

        for (int run = 0; run < 2; run++) {
            try (ChildProcess command = ChildProcess.db2Sync(folder, file)) {
                assertThat(command.endsWith(0))
                        .contains(
                                "SHOP.CUSTOMERS: 5 rows",
                                "SHOP.ALL_TYPES: 3 rows",
                                "SHOP.ORDER_ITEMS: 2 rows",
                                "SHOP.TAGS: 2 rows",
                                "上海")
                        .doesNotContain("Warning", "WARN", "INFO", "Exception");
            }
            try (EmbeddedDb2 db2 = EmbeddedDb2.at(folder.resolve("target/quickstart/db"))) {
                Shop.assertEndState(db2);
                assertThat(db2.inDoubt()).isEmpty();
            }
        }
    }
}
