// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.testcontainers.containers.Container;
import org.testcontainers.db2.Db2Container;

/**
 * The real Db2 that the build names: {@code -Ddb2.url} with {@code -Ddb2.username} and {@code
 * -Ddb2.password}, or {@code -Ddb2.container=true}. Tests drop every table in it, so it must start
 * empty.
 */
public final class Db2Server extends JccDatabase {

    private static final String DEFAULT_IMAGE = "icr.io/db2_community/db2:11.5.9.0";
    private static final String USER_TABLES =
            "SELECT RTRIM(TABSCHEMA), TABNAME, TYPE FROM SYSCAT.TABLES WHERE TYPE IN ('T', 'V') AND"
                    + " TABSCHEMA NOT LIKE 'SYS%' ORDER BY TYPE DESC";

    private static Db2Server instance;
    private static Db2Container container;

    Db2Server(String url, String username, String password) {
        super(url, username, password);
    }

    private static boolean isConfigured() {
        return System.getProperty("db2.url") != null || Boolean.getBoolean("db2.container");
    }

    static synchronized Optional<Db2Server> configured() {
        if (instance == null && isConfigured()) {
            String url = System.getProperty("db2.url");
            Db2Server server =
                    url == null
                            ? startContainer()
                            : new Db2Server(
                                    url,
                                    System.getProperty("db2.username", "db2inst1"),
                                    System.getProperty("db2.password", ""));
            server.requireEmpty();
            instance = server;
        }
        return Optional.ofNullable(instance);
    }

    /** Testcontainers removes it when the JVM ends. */
    private static Db2Server startContainer() {
        container =
                new Db2Container(System.getProperty("db2.image", DEFAULT_IMAGE)).acceptLicense();
        container.withPrivilegedMode(true).start();
        return new Db2Server(
                container.getJdbcUrl(), container.getUsername(), container.getPassword());
    }

    public static synchronized boolean canRestart() {
        return container != null;
    }

    /** Forces the container's connections off, and starts its instance again. */
    public static synchronized void restart() throws IOException, InterruptedException {
        Container.ExecResult result =
                container.execInContainer(
                        "su", "-", container.getUsername(), "-c", "db2stop force && db2start");
        assertThat(result.getExitCode()).as(result.getStdout() + result.getStderr()).isZero();
    }

    void requireEmpty() {
        List<List<Object>> tables = query(USER_TABLES);
        if (!tables.isEmpty() || !inDoubt().isEmpty()) {
            throw new IllegalStateException(
                    "The tests drop every table and roll back every branch in doubt, and this"
                            + " database already has some. Give them an empty one. Tables: "
                            + tables);
        }
    }

    void clean() {
        rollBackInDoubt();
        for (List<Object> table : query(USER_TABLES)) {
            String kind = table.get(2).equals("V") ? "VIEW" : "TABLE";
            execute(
                    "SET CURRENT LOCK TIMEOUT 240",
                    "DROP " + kind + " " + quote(table.get(0)) + "." + quote(table.get(1)));
        }
    }

    private static String quote(Object name) {
        return '"' + name.toString().replace("\"", "\"\"") + '"';
    }
}
