// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.admin.server.ServerCheck;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;

/** What one run of the server check has printed. */
record CheckReport(boolean passed, List<String> lines) {
    /** Short enough that the check does not wait for Db2's sweep of expired transactions. */
    static final Duration LIMIT = Duration.ofSeconds(200);

    static SinkConfig configFor(String url, String username, String password) {
        Configuration options =
                new Configuration()
                        .set(Db2SinkOptions.URL, url)
                        .set(Db2SinkOptions.USERNAME, username)
                        .set(Db2SinkOptions.PASSWORD, password);
        return new SinkConfig(
                options, List.of(), List.of(), new ConnectionConfig(options, null, null));
    }

    static CheckReport of(SinkConfig config, Duration limit, BooleanSupplier interrupted) {
        List<String> lines = new ArrayList<>();
        return new CheckReport(
                new ServerCheck(config, null, limit, interrupted, lines::add).run(), lines);
    }

    static CheckReport of(EmbeddedDb2 db, BooleanSupplier interrupted) {
        return of(configFor(db.url(), "tester", "any"), LIMIT, interrupted);
    }

    List<String> labelled(String label) {
        return lines.stream()
                .filter(line -> line.startsWith(label + " "))
                .map(line -> line.substring(label.length()).strip())
                .toList();
    }

    String text() {
        return String.join("\n", lines);
    }

    /** Creating the schema fails if the check has not dropped it. */
    void assertNothingIsLeft(EmbeddedDb2 db) {
        assertThat(text()).endsWith("Nothing is left in Db2.");
        assertThat(db.query("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABNAME LIKE 'FLINK%'"))
                .isEmpty();
        assertThat(db.unfinishedBranches()).isZero();
        assertThat(db.openConnections()).isZero();
        db.execute("CREATE SCHEMA " + text().replaceFirst("(?s).*Scratch tables: (\\w+).*", "$1"));
    }
}
