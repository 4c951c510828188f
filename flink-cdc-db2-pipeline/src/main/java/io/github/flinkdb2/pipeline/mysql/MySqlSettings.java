// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.NamedKey;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfigFactory;
import org.apache.flink.cdc.connectors.mysql.source.config.ServerIdRange;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** The {@code source} section of a MySQL pipeline. Its keys are those of Flink CDC. */
final class MySqlSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    static final String NEW_TABLES = "scan.newly-added-table.enabled";
    private static final String CHUNK_SIZE = "scan.incremental.snapshot.chunk.size";
    private static final String CHUNK_KEY = "scan.incremental.snapshot.chunk.key-column";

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

    /** Debezium options that would lose rows, or make binlog rows differ from snapshot rows. */
    private static final Pattern UNSUPPORTED =
            Pattern.compile(
                    "converters|(inconsistent|heartbeat|sanitize|message)\\..*|connect\\.keep\\..*"
                            + "|column\\.(mask|truncate)\\..*"
                            + "|(table|database)\\.((in|ex)clude\\.list|whitelist|blacklist)");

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
                    NEW_TABLES,
                    CHUNK_KEY,
                    DEBEZIUM + "*",
                    JDBC + "*",
                    CHUNK_SIZE,
                    "connect.timeout",
                    "connect.max-retries",
                    "connection.pool.size");

    /** These tune parts of Flink CDC that are not used here. */
    private static final List<String> WITHOUT_EFFECT =
            List.of("scan.snapshot.fetch.size", "heartbeat.interval");

    private final YamlSection source;
    private final TableSelection selection;
    private final @Nullable ZoneId serverZone;
    private final Map<TablePattern, String> chunkKeys;
    private final boolean stopsAtSchemaChange;

    MySqlSettings(YamlSection source, List<NamedKey> namedKeys, SchemaChangeBehavior behavior) {
        source.allowOnly(
                Stream.of(KEYS, WITHOUT_EFFECT, StartupSettings.KEYS, ALWAYS.keySet())
                        .flatMap(Collection::stream)
                        .collect(Collectors.toList()));
        ALWAYS.forEach((key, value) -> source.get(key, ValueParsers.oneOf(value.toString())));
        this.source = source;
        selection =
                new TableSelection(
                        source.require("tables", TablePattern::parse),
                        source.get("tables.exclude", TablePattern::parse).orElse(null),
                        namedKeys);
        serverZone = source.get("server-time-zone", ZoneId::of).orElse(null);
        chunkKeys = source.get(CHUNK_KEY, MySqlSettings::parseChunkKeys).orElse(Map.of());
        stopsAtSchemaChange = behavior == SchemaChangeBehavior.EXCEPTION;
        configure(new MySqlSourceConfigFactory());
    }

    private MySqlSourceConfigFactory configure(MySqlSourceConfigFactory flinkCdc) {
        flinkCdc.hostname(source.require("hostname"))
                .username(source.require("username"))
                .password(source.require("password"))
                .databaseList(".*")
                .tableList(asListItem(selection.regex()))
                .startupOptions(StartupSettings.of(source))
                .serverTimeZone("UTC")
                .includeSchemaChanges(true)
                .skipSnapshotBackfill(true)
                .treatTinyInt1AsBoolean(false)
                .jdbcProperties(jdbcProperties(source))
                .debeziumProperties(debeziumProperties(source));
        Function<String, Integer> positive = ValueParsers.integer(1, Integer.MAX_VALUE);
        source.get("port", ValueParsers.integer(1, 65_535)).ifPresent(flinkCdc::port);
        source.get("server-id", MySqlSettings::parseServerIds).ifPresent(flinkCdc::serverId);
        source.get(NEW_TABLES, ValueParsers.flag()).ifPresent(flinkCdc::scanNewlyAddedTableEnabled);
        source.get(CHUNK_SIZE, ValueParsers.integer(2, Integer.MAX_VALUE))
                .ifPresent(flinkCdc::splitSize);
        source.get("connect.timeout", MySqlSettings::parseTimeout)
                .ifPresent(flinkCdc::connectTimeout);
        source.get("connect.max-retries", positive).ifPresent(flinkCdc::connectMaxRetries);
        source.get("connection.pool.size", positive).ifPresent(flinkCdc::connectionPoolSize);

        return flinkCdc;
    }

    /** Debezium splits its list of patterns at each comma that is not escaped. */
    static String asListItem(String regex) {
        return regex.replace(",", "\\,");
    }

    private static Duration parseTimeout(String text) {
        Duration timeout = TimeUtils.parseDuration(text);
        checkArgument(timeout.toSeconds() >= 2, "'%s' is below the least, which is 2 s.", text);
        return timeout;
    }

    private static String parseServerIds(String text) {
        List<Integer> ends =
                Stream.of(text.split("-", -1))
                        .map(ValueParsers.integer(1, Integer.MAX_VALUE))
                        .collect(Collectors.toList());
        checkArgument(
                ends.size() <= 2 && ends.get(0) <= ends.get(ends.size() - 1),
                "'%s' is neither a number nor a range such as 5400-5404.",
                text);
        return text.trim();
    }

    private static Map<TablePattern, String> parseChunkKeys(String text) {
        Map<TablePattern, String> keys = new LinkedHashMap<>();
        for (String item : text.split(";")) {
            int colon = item.lastIndexOf(':');
            checkArgument(colon > 0, "'%s' is not of the form database.table:column.", item);
            keys.put(
                    TablePattern.parse(item.substring(0, colon)), item.substring(colon + 1).trim());
        }
        return keys;
    }

    private static Properties jdbcProperties(YamlSection source) {
        Properties properties = new Properties();
        if (source.get(JDBC + "useSSL").isEmpty()) {
            properties.setProperty("sslMode", "PREFERRED");
        }
        properties.putAll(source.withPrefix(JDBC));
        // In a zone with daylight saving time, one timestamp text could mean two instants.
        properties.setProperty("connectionTimeZone", "UTC");
        properties.setProperty("forceConnectionTimeZoneToSession", "true");
        properties.setProperty("tinyInt1isBit", "false");
        return properties;
    }

    private static Properties debeziumProperties(YamlSection source) {
        Properties properties = new Properties();
        properties.setProperty("poll.interval.ms", "50");
        String heartbeat = Long.toString(BinlogWatchdog.HEARTBEAT.toMillis());
        properties.setProperty("heartbeat.interval.ms", heartbeat);
        properties.setProperty("connect.keep.alive.interval.ms", heartbeat);
        properties.setProperty("connect.keep.alive", "false");
        // Under "fail", Flink CDC swallows the error and then drops the events of all tables.
        properties.setProperty("inconsistent.schema.handling.mode", "warn");
        properties.setProperty("converters", "values");
        properties.setProperty("values.type", BinlogValues.class.getName());
        source.get(JDBC + "sslMode")
                .map(mode -> mode.toLowerCase(Locale.ROOT))
                .ifPresent(mode -> properties.setProperty("database.ssl.mode", mode));
        for (Map.Entry<String, String> option : source.withPrefix(DEBEZIUM).entrySet()) {
            if (UNSUPPORTED.matcher(option.getKey()).matches()) {
                String key = DEBEZIUM + option.getKey();
                throw source.error(
                        key,
                        key
                                + " is not supported. Choose tables with 'tables', keys with"
                                + " 'transform', and columns with debezium.column.exclude.list.");
            }
            properties.setProperty(option.getKey(), option.getValue());
        }
        return properties;
    }

    TableSelection selection() {
        return selection;
    }

    Optional<ZoneId> serverZone() {
        return Optional.ofNullable(serverZone);
    }

    boolean stopsAtSchemaChange() {
        return stopsAtSchemaChange;
    }

    Optional<String> chunkKey(String table) {
        return chunkKeys.entrySet().stream()
                .filter(key -> key.getKey().matchesInAnyCase(table))
                .findFirst()
                .map(Map.Entry::getValue);
    }

    MySqlSourceConfig config() {
        return configure(new MySqlSourceConfigFactory()).createConfig(0);
    }

    /** A new Flink CDC source with these settings, which the caller may change further. */
    MySqlSource<MySqlEvent> flinkCdcSource(BinlogDecoder decoder) {
        MySqlSource<MySqlEvent> flinkCdc =
                MySqlSource.<MySqlEvent>builder().deserializer(decoder).build();
        configure(flinkCdc.getConfigFactory());
        return flinkCdc;
    }

    /** Any subtask may be assigned the binlog, and each needs a server id of its own. */
    void checkServerIds(int parallelism) {
        ServerIdRange ids = config().getServerIdRange();
        if (ids != null && ids.getNumberOfServerIds() < parallelism) {
            long first = ids.getStartServerId();
            throw source.error(
                    "server-id",
                    String.format(
                            "server-id needs one id for each of %s subtasks. Write %s-%s, or lower"
                                    + " the parallelism.",
                            parallelism, first, first + parallelism - 1));
        }
    }
}
