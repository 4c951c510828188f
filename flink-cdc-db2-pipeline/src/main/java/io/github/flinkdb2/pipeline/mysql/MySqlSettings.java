// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.mysql.binlog.RowsEvent;
import io.github.flinkdb2.pipeline.mysql.server.MySqlLogin;
import io.github.flinkdb2.pipeline.mysql.sync.SyncOptions;
import io.github.flinkdb2.pipeline.mysql.table.TableSelection;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** The {@code source} section of a MySQL pipeline. Its keys are those of Flink CDC. */
final class MySqlSettings {
    private static final String CHUNK_SIZE = "scan.incremental.snapshot.chunk.size";
    private static final String DEBEZIUM = "debezium.";
    private static final String JDBC = "jdbc.properties.";

    /** These are fixed here. A file may state the fixed value, so that Flink CDC can run it. */
    private static final Map<String, Boolean> ALWAYS =
            Map.of(
                    "scan.binlog.newly-added-table.enabled", true,
                    "scan.incremental.snapshot.backfill.skip", true,
                    "schema-change.enabled", true,
                    "use.legacy.json.format", false,
                    "treat-tinyint1-as-boolean.enabled", false);

    /** Debezium's options that would change or choose rows, and must not be ignored in silence. */
    private static final Pattern UNSUPPORTED =
            Pattern.compile(
                    "converters|(inconsistent|heartbeat|sanitize|message)\\..*|connect\\.keep\\..*"
                            + "|column\\.(mask|truncate)\\..*"
                            + "|(table|database)\\.((in|ex)clude\\.list|whitelist|blacklist)");

    /** Debezium's options that are read here. */
    private static final Pattern SUPPORTED =
            Pattern.compile(
                    "skipped\\.operations|column\\.((in|ex)clude\\.list|whitelist|blacklist)"
                            + "|database\\.ssl\\.(mode|(key|trust)store(\\.password)?)");

    /** The property of MySQL's driver for each of Debezium's options for TLS. */
    private static final Map<String, String> TLS_OPTIONS =
            Map.of(
                    "mode", "sslMode",
                    "keystore", "clientCertificateKeyStoreUrl",
                    "keystore.password", "clientCertificateKeyStorePassword",
                    "truststore", "trustCertificateKeyStoreUrl",
                    "truststore.password", "trustCertificateKeyStorePassword");

    private static final List<String> KEYS =
            List.of(
                    "type",
                    "name",
                    "hostname",
                    "port",
                    "username",
                    "password",
                    "tables",
                    "tables.exclude",
                    "server-id",
                    "server-time-zone",
                    DEBEZIUM + "*",
                    JDBC + "*",
                    CHUNK_SIZE,
                    "connect.timeout",
                    "connect.max-retries");

    /** These tune parts of Flink CDC that are not used here. */
    private static final List<String> WITHOUT_EFFECT =
            List.of(
                    "scan.snapshot.fetch.size",
                    "heartbeat.interval",
                    "connection.pool.size",
                    "scan.newly-added-table.enabled",
                    "scan.incremental.snapshot.chunk.key-column");

    final SyncOptions options;
    final Optional<ZoneId> serverZone;

    /** The first and the last of the user's server ids. Only the first is used. */
    final List<Integer> serverIds;

    /** The file's settings for Debezium that have no effect. */
    final List<String> ignored = new ArrayList<>();

    MySqlSettings(YamlSection source, List<Transform> transforms) {
        source.allowOnly(
                Stream.of(KEYS, WITHOUT_EFFECT, StartupSettings.KEYS, ALWAYS.keySet())
                        .flatMap(Collection::stream)
                        .collect(Collectors.toList()));
        ALWAYS.forEach((key, value) -> source.get(key, ValueParsers.oneOf(value.toString())));
        sortDebeziumOptions(source);
        TableSelection selection =
                new TableSelection(
                        source.require("tables", TablePattern::parse),
                        source.get("tables.exclude", TablePattern::parse).orElse(null),
                        transforms,
                        columns(source, "include.list", "whitelist"),
                        columns(source, "exclude.list", "blacklist"));
        serverZone = source.get("server-time-zone", ZoneId::of);
        serverIds = source.get("server-id", MySqlSettings::parseServerIds).orElse(List.of());
        options =
                new SyncOptions(
                        login(source),
                        selection,
                        StartupSettings.of(source),
                        serverIds.isEmpty() ? 0 : serverIds.get(0),
                        source.get(CHUNK_SIZE, ValueParsers.integer(2, Integer.MAX_VALUE))
                                .orElse(8096),
                        source.get(DEBEZIUM + "skipped.operations", MySqlSettings::parseOperations)
                                .orElse(Set.of()));
    }

    private void sortDebeziumOptions(YamlSection source) {
        String skipped = DEBEZIUM + "skipped.operations";
        if (source.get(skipped)
                .filter(kinds -> kinds.matches("(?i)(.*,)?\\s*t\\s*(,.*)?"))
                .isPresent()) {
            ignored.add("'t' in " + skipped + " (set sink.truncates instead)");
        }
        for (String option : source.withPrefix(DEBEZIUM).keySet()) {
            if (UNSUPPORTED.matcher(option).matches()) {
                String key = DEBEZIUM + option;
                throw source.error(
                        key,
                        key
                                + " is not supported. Choose tables with 'tables', keys with"
                                + " 'transform', and columns with debezium.column.exclude.list.");
            } else if (!SUPPORTED.matcher(option).matches()) {
                ignored.add(DEBEZIUM + option);
            }
        }
    }

    private static MySqlLogin login(YamlSection source) {
        Map<String, String> properties = new HashMap<>();
        TLS_OPTIONS.forEach(
                (option, property) ->
                        source.get(DEBEZIUM + "database.ssl." + option)
                                .ifPresent(
                                        value ->
                                                properties.put(
                                                        property,
                                                        property.endsWith("Url")
                                                                ? "file:" + value
                                                                : value)));
        properties.putAll(source.withPrefix(JDBC));
        for (String mode : List.of(JDBC + "sslMode", DEBEZIUM + "database.ssl.mode")) {
            source.get(
                    mode,
                    ValueParsers.oneOf(
                            "disabled", "preferred", "required", "verify_ca", "verify_identity"));
        }
        return new MySqlLogin(
                source.require("hostname"),
                source.get("port", ValueParsers.integer(1, 65_535)).orElse(3306),
                source.require("username"),
                source.require("password"),
                source.get("connect.timeout", MySqlSettings::parseTimeout)
                        .orElse(Duration.ofSeconds(30)),
                source.get("connect.max-retries", ValueParsers.integer(1, Integer.MAX_VALUE))
                        .orElse(3),
                properties);
    }

    private static @Nullable Pattern columns(YamlSection source, String name, String olderName) {
        Function<String, Pattern> parser =
                list ->
                        Pattern.compile(
                                Stream.of(list.split("(?<!\\\\),"))
                                        .map(item -> item.trim().replace("\\,", ","))
                                        .collect(Collectors.joining("|")),
                                Pattern.CASE_INSENSITIVE);
        return source.get(DEBEZIUM + "column." + name, parser)
                .or(() -> source.get(DEBEZIUM + "column." + olderName, parser))
                .orElse(null);
    }

    private static Set<RowsEvent.Kind> parseOperations(String text) {
        Map<String, RowsEvent.Kind> kinds =
                Map.of(
                        "c",
                        RowsEvent.Kind.INSERT,
                        "u",
                        RowsEvent.Kind.UPDATE,
                        "d",
                        RowsEvent.Kind.DELETE);
        return Stream.of(text.split(","))
                .map(ValueParsers.oneOf("c", "u", "d", "r", "t", "none"))
                .map(kinds::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private static Duration parseTimeout(String text) {
        Duration timeout = TimeUtils.parseDuration(text);
        checkArgument(timeout.toSeconds() >= 2, "'%s' is below the least, which is 2 s.", text);
        return timeout;
    }

    private static List<Integer> parseServerIds(String text) {
        List<Integer> ends =
                Stream.of(text.split("-", -1))
                        .map(ValueParsers.integer(1, Integer.MAX_VALUE))
                        .collect(Collectors.toList());
        checkArgument(
                ends.size() <= 2 && ends.get(0) <= ends.get(ends.size() - 1),
                "'%s' is neither a number nor a range such as 5400-5404.",
                text);
        return ends;
    }
}
