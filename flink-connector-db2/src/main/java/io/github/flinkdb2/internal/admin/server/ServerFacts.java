// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.ServerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The versions and settings for a bug report. They name no host, database or user. */
final class ServerFacts {
    private static final String POM =
            "/META-INF/maven/io.github.flinkdb2/flink-connector-db2/pom.properties";

    private static final List<String> SETTINGS =
            List.of(
                    "codeset",
                    "collate_info",
                    "string_units",
                    "nchar_mapping",
                    "varchar2_compat",
                    "number_compat",
                    "date_compat",
                    "dft_table_org",
                    "ddl_constraint_def",
                    "extended_row_sz",
                    "decflt_rounding",
                    "cur_commit",
                    "self_tuning_mem",
                    "locklist",
                    "maxlocks",
                    "locktimeout",
                    "logfilsiz",
                    "logprimary",
                    "logsecond",
                    "autorestart");

    private ServerFacts() {}

    static void report(Db2Access db2, Consumer<String> line) throws SQLException {
        DatabaseMetaData meta = db2.connection().session().connection().getMetaData();
        line.accept(
                "Server: "
                        + meta.getDatabaseProductName()
                        + ", "
                        + meta.getDatabaseProductVersion());
        line.accept("Driver: " + meta.getDriverName() + ", " + meta.getDriverVersion());
        line.accept(
                "Client: "
                        + connectorVersion()
                        + ", Java "
                        + Runtime.version()
                        + ", "
                        + System.getProperty("os.name")
                        + ", time zone "
                        + ZoneId.systemDefault());
        line.accept("Page sizes: " + new TreeSet<>(db2.catalog().pageSizes().values()));
        ServerSettings settings = db2.settings();
        StringJoiner known = new StringJoiner(", ");
        for (String name : SETTINGS) {
            settings.value(name)
                    .ifPresent(
                            value ->
                                    known.add(
                                            name
                                                    + "="
                                                    + value
                                                    + (settings.isAutomatic(name)
                                                            ? " (automatic)"
                                                            : "")));
        }
        line.accept(
                "Settings: "
                        + settings.whyUnknown()
                                .map(why -> "unknown. " + why)
                                .orElse(known.toString()));
    }

    /** Only a jar knows its version. */
    private static String connectorVersion() {
        Properties pom = new Properties();
        try (InputStream in = ServerFacts.class.getResourceAsStream(POM)) {
            if (in != null) {
                pom.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "flink-connector-db2 " + pom.getProperty("version", "from source");
    }
}
