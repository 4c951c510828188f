// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static io.github.flinkdb2.support.Delivery.AT_LEAST_ONCE;
import static io.github.flinkdb2.support.Delivery.XA;
import static io.github.flinkdb2.support.SinkJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.db2.jcc.DB2XADataSource;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConnectionITCase extends DriverTest {

    private static final int COUNT = 20;
    private static final String STORE_PASSWORD = "store-secret";

    @Test
    void takesPropertiesFromUrlAndBuilderWithTheBuilderWinning() throws Exception {
        // With mechanism 9, which encrypts the login, Derby would refuse the connection.
        String url =
                relay.url()
                        .replace(
                                "securityMechanism=3;",
                                "securityMechanism=9;retrieveMessagesFromServerOnGetMessage=false;blockingReadConnectionTimeout=300;");

        write(job(XA).sink(sink -> sink.setUrl(url).setProperty("securityMechanism", "3")));

        Workload.assertWrittenOnce(db, COUNT);
    }

    @ParameterizedTest
    @EnumSource
    void putsTableWithoutSchemaInTheSchemaOfTheLoginInTheUrl(Delivery delivery) throws Exception {
        write(
                jobWithoutUrl(delivery)
                        .sink(
                                sink ->
                                        sink.setUrl(relay.url() + "user=loader;password=a=b;")
                                                .setTableName("${table_name}")));

        assertThat(db.query("SELECT COUNT(*) FROM LOADER.EVENTS")).containsExactly(List.of(COUNT));
    }

    @ParameterizedTest
    @EnumSource
    void worksWithTheUsersOwnXaDataSource(Delivery delivery) throws Exception {
        int port = relay.port();

        runInTenParts(
                jobWithoutUrl(delivery)
                        .sink(sink -> sink.setXaDataSource(() -> xaDataSource(port))),
                Workload.changes(COUNT));

        Workload.assertWrittenOnce(db, COUNT);
    }

    @Test
    void connectsOverTlsToTrustedServerOnly(@TempDir Path folder) throws Exception {
        Path store = newKeyStore(folder.resolve("server.p12"));
        try (Relay tls = openRelay(serving(store).getServerSocketFactory())) {
            String url =
                    tls.url()
                            + "sslConnection=true;sslTrustStorePassword="
                            + STORE_PASSWORD
                            + ";sslTrustStoreLocation=";

            write(job(XA).set(Db2SinkOptions.URL, url + store + ";"));
            Workload.assertWrittenOnce(db, COUNT);

            String untrusting = url + newKeyStore(folder.resolve("other.p12")) + ";";
            assertThat(failureOf(job(XA).set(Db2SinkOptions.URL, untrusting)))
                    .contains("SSLHandshakeException")
                    .doesNotContain(STORE_PASSWORD);
            eventually().until(() -> tls.openConnections() == 0);
        }
    }

    @Test
    void namesPropertyThatTheDriverDoesNotKnow() {
        assertThat(
                        failureOf(
                                job(AT_LEAST_ONCE)
                                        .sink(sink -> sink.setProperty("sslConection", "true"))))
                .contains("sslConection is unknown");
    }

    @Test
    void unknownDatabaseFailsTheJobAndKeepsThePasswordOut() {
        String url =
                relay.url().replace(DerbyProcess.DATABASE, "NOWHERE")
                        + "password="
                        + PASSWORD
                        + ";";

        assertThat(failureOf(job(XA).set(Db2SinkOptions.URL, url)))
                .contains("NOWHERE", "08004")
                .doesNotContain(PASSWORD);
    }

    @ParameterizedTest
    @EnumSource
    void cancelDropsConnectionThatWaitsForLock(Delivery delivery) throws Exception {
        db.execute(
                "CREATE TABLE APP.TOTALS (K BIGINT NOT NULL PRIMARY KEY, TOTAL BIGINT)",
                "INSERT INTO APP.TOTALS VALUES (0, 0)");
        try (Connection holder = db.connect()) {
            holder.setAutoCommit(false);
            holder.createStatement().executeUpdate("UPDATE APP.TOTALS SET TOTAL = 1");
            try {
                SinkJob job =
                        job(delivery)
                                .statement(
                                        "UPDATE APP.TOTALS SET TOTAL = 2 WHERE K = ?",
                                        n -> new Object[] {n},
                                        1)
                                .send(0)
                                .start();
                eventually().until(this::someoneWaitsForLock);

                job.cancel();

                eventually().until(() -> relay.openConnections() == 0);
                assertThat(someoneWaitsForLock())
                        .as("the sink left before Derby gave up on the lock")
                        .isTrue();
            } finally {
                holder.rollback();
            }
        }
        assertThat(db.query("SELECT TOTAL FROM APP.TOTALS")).containsExactly(List.of(0L));
    }

    private static void write(SinkJob job) {
        job.sendAll(Workload.changes(COUNT)).run();
    }

    private static String failureOf(SinkJob job) {
        return ExceptionUtils.stringifyException(job.sendAll(Workload.changes(1)).runToFailure());
    }

    private static DB2XADataSource xaDataSource(int port) {
        DB2XADataSource source = new DB2XADataSource();
        source.setDriverType(4);
        source.setServerName("127.0.0.1");
        source.setPortNumber(port);
        source.setDatabaseName(DerbyProcess.DATABASE);
        source.setSecurityMechanism(DB2XADataSource.CLEAR_TEXT_PASSWORD_SECURITY);
        source.setUser("flink");
        source.setPassword(PASSWORD);
        return source;
    }

    private boolean someoneWaitsForLock() {
        return !db.query(
                        "SELECT 1 FROM SYSCS_DIAG.LOCK_TABLE WHERE STATE = 'WAIT' AND TABLENAME ="
                                + " 'TOTALS'")
                .isEmpty();
    }

    private static Path newKeyStore(Path file) throws Exception {
        Process keytool =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=127.0.0.1",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-keystore",
                                file.toString(),
                                "-storepass",
                                STORE_PASSWORD)
                        .redirectErrorStream(true)
                        .start();
        String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        return file;
    }

    private static SSLContext serving(Path store) throws Exception {
        KeyManagerFactory keys =
                KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray()),
                STORE_PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
