// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A database to measure on, with the processes that serve it. */
final class BenchmarkDatabase implements AutoCloseable {
    /** The values of {@code --databases}. STAND_IN and DELAYED are the embedded test database. */
    enum Id {
        STAND_IN,
        DELAYED,
        DERBY,
        URL
    }

    static final String EMBEDDED_URL_PREFIX = "jdbc:db2-embedded:";
    private static final Duration DELAY = Duration.ofMillis(1);

    final Id id;
    final String title;
    final DatabaseLogin login;
    private final @Nullable ServerProcess server;
    private final @Nullable DelayRelay relay;

    private BenchmarkDatabase(
            Id id,
            String title,
            DatabaseLogin login,
            @Nullable ServerProcess server,
            @Nullable DelayRelay relay) {
        this.id = id;
        this.title = title;
        this.login = login;
        this.server = server;
        this.relay = relay;
    }

    static BenchmarkDatabase open(Id id, BenchmarkOptions settings) throws IOException {
        return switch (id) {
            case URL ->
                    new BenchmarkDatabase(id, "The given database", settings.login(), null, null);
            case DERBY -> derby(settings);
            case STAND_IN, DELAYED -> embedded(id, settings);
        };
    }

    private static BenchmarkDatabase embedded(Id id, BenchmarkOptions settings) throws IOException {
        List<String> options =
                new ArrayList<>(
                        List.of(
                                "-Xms4g",
                                "-Xmx4g",
                                "-Xmn2500m",
                                "-XX:+UseParallelGC",
                                "-XX:+AlwaysPreTouch",
                                "-XX:+UseTransparentHugePages",
                                "-Dh2.objectCache=false",
                                "-Dh2.bindAddress=" + ServerProcess.LOOPBACK));
        if (settings.profile) {
            Path file =
                    settings.output.resolve(
                            "server-" + id.name().toLowerCase(Locale.ROOT) + ".jfr");
            options.add("-Xlog:jfr+startup=off");
            options.add("-XX:StartFlightRecording=settings=profile,filename=" + file);
        }
        ServerProcess server = new ServerProcess(options, H2Server.class.getName());
        int port = Integer.parseInt(server.address());
        DelayRelay relay = id == Id.DELAYED ? new DelayRelay(port) : null;
        String address = ServerProcess.LOOPBACK + ":" + (relay == null ? port : relay.port());
        String url = EMBEDDED_URL_PREFIX + "tcp://" + address + "/" + H2Server.DATABASE;
        String title =
                "Embedded test database, " + (relay == null ? "no delay" : "1 ms per round trip");
        return new BenchmarkDatabase(id, title, anyLogin(url), server, relay);
    }

    private static BenchmarkDatabase derby(BenchmarkOptions settings) throws IOException {
        Path home = settings.output.resolve("derby").toAbsolutePath();
        FileUtils.deleteDirectory(home.toFile());
        Files.createDirectories(home);
        String mainClass = "io.github.flinkdb2.driver.DerbyServer";
        ServerProcess server = new ServerProcess(List.of(), mainClass, home.toString());
        return new BenchmarkDatabase(
                Id.DERBY, "IBM's driver to Derby", anyLogin(server.address()), server, null);
    }

    private static DatabaseLogin anyLogin(String url) {
        return new DatabaseLogin(url, "benchmark", "any");
    }

    void setDelayed(boolean delayed) {
        if (relay != null) {
            relay.setDelay(delayed ? DELAY : Duration.ZERO);
        }
    }

    /** Makes the H2 server collect the garbage that the set-up left. */
    void collectGarbage() {
        if (server != null && id != Id.DERBY) {
            server.ask("collect");
        }
    }

    double roundTrips() {
        return relay == null ? Double.NaN : relay.roundTrips();
    }

    double cpuSeconds() {
        return server == null ? Double.NaN : server.cpuSeconds();
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(relay, server);
    }
}
