// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.golden.GoldenSql;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Compares the SQL of db2-sync replay with docs/sql. */
class GoldenReplaySqlITCase extends EventFileTestBase {
    @Test
    void replay() throws IOException {
        db2.execute("CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, NAME VARCHAR(3))");
        events(event("c", null, "'id':1,'name':'long'"), event("c", null, "'id':2,'name':'b'"));
        Path file = pipeline("events", DEAD_LETTER);
        InProcess.job(file).endsWith(0);
        db2.execute("ALTER TABLE APP.T ALTER COLUMN NAME SET DATA TYPE VARCHAR(8)");
        int before = db2.statements().size();

        InProcess.db2Sync("replay", file).endsWith(0);

        GoldenSql.assertFileLists("replay.sql", db2.statements().stream().skip(before).toList());
    }
}
