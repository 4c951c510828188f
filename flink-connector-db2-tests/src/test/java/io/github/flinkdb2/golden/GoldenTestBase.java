// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** Runs jobs, and compares the SQL that they send with a file of docs/sql. */
abstract class GoldenTestBase extends JobTestBase {
    static final String ID = "ID INTEGER NOT NULL PRIMARY KEY";
    static final String NAME = ID + ", NAME VARCHAR(40)";
    static final TableSchema ORDERS = named("orders");

    @AutoClose private final SinkJob proxied = new SinkJob();

    /** On a real server this skips the tests, as only the embedded database records SQL. */
    @BeforeEach
    void needEmbeddedDatabase() {
        db.embedded();
    }

    SinkJob proxiedJob() {
        String url = db.embedded().url();
        return proxied.withoutCheckpoints()
                .sink(sink -> sink.setDataSource(() -> Db2Proxy.dataSource(url)));
    }

    void existing(String table, String columns) {
        db.execute("CREATE TABLE APP." + table + " (" + columns + ")");
    }

    void assertSent(String file) throws IOException {
        List<String> sent = new ArrayList<>(db.embedded().statements());
        sent.addAll(Db2Proxy.adminCommands(db.url()));
        GoldenSql.assertFileLists(file, sent);
    }

    static TableSchema named(String table) {
        return keyed(table, name());
    }

    static Column name() {
        return string("name", 10);
    }
}
