// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import static io.github.flinkdb2.options.Db2SinkOptions.BAD_ROWS;
import static io.github.flinkdb2.options.Db2SinkOptions.CHECK_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.COLUMN_TYPES;
import static io.github.flinkdb2.options.Db2SinkOptions.COMMIT_MARKERS;
import static io.github.flinkdb2.options.Db2SinkOptions.COMMIT_MARKER_TABLE;
import static io.github.flinkdb2.options.Db2SinkOptions.CUSTOM_SQL;
import static io.github.flinkdb2.options.Db2SinkOptions.DATA_SAVE_MODE;
import static io.github.flinkdb2.options.Db2SinkOptions.DEAD_LETTER_TABLE;
import static io.github.flinkdb2.options.Db2SinkOptions.DELETES;
import static io.github.flinkdb2.options.Db2SinkOptions.DELIVERY_GUARANTEE;
import static io.github.flinkdb2.options.Db2SinkOptions.EARLY_COMMIT;
import static io.github.flinkdb2.options.Db2SinkOptions.FLUSH_INTERVAL;
import static io.github.flinkdb2.options.Db2SinkOptions.FLUSH_MAX_BYTES;
import static io.github.flinkdb2.options.Db2SinkOptions.FLUSH_MAX_ROWS;
import static io.github.flinkdb2.options.Db2SinkOptions.GATE_MAX_BYTES;
import static io.github.flinkdb2.options.Db2SinkOptions.LOCK_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.MAX_CACHED_TABLES;
import static io.github.flinkdb2.options.Db2SinkOptions.MAX_COMMIT_ATTEMPTS;
import static io.github.flinkdb2.options.Db2SinkOptions.MAX_RETRIES;
import static io.github.flinkdb2.options.Db2SinkOptions.PASSWORD;
import static io.github.flinkdb2.options.Db2SinkOptions.PROPERTIES;
import static io.github.flinkdb2.options.Db2SinkOptions.RETRY_BACKOFF;
import static io.github.flinkdb2.options.Db2SinkOptions.SAVE_MODE_TABLE;
import static io.github.flinkdb2.options.Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.SCHEMA_SAVE_MODE;
import static io.github.flinkdb2.options.Db2SinkOptions.SKIP_UNCHANGED;
import static io.github.flinkdb2.options.Db2SinkOptions.SOCKET_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.SOFT_DELETE_COLUMN;
import static io.github.flinkdb2.options.Db2SinkOptions.SOURCE_TABLE_COLUMN;
import static io.github.flinkdb2.options.Db2SinkOptions.SOURCE_TABLE_IN_KEY;
import static io.github.flinkdb2.options.Db2SinkOptions.STATEMENT;
import static io.github.flinkdb2.options.Db2SinkOptions.TABLE_NAME;
import static io.github.flinkdb2.options.Db2SinkOptions.TIME_ZONE;
import static io.github.flinkdb2.options.Db2SinkOptions.TRANSACTIONAL_ID_PREFIX;
import static io.github.flinkdb2.options.Db2SinkOptions.TRANSACTION_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.UPDATE_AFTER_TIMEOUT;
import static io.github.flinkdb2.options.Db2SinkOptions.URL;
import static io.github.flinkdb2.options.Db2SinkOptions.USERNAME;
import static io.github.flinkdb2.options.Db2SinkOptions.VERSION_COLUMN;
import static io.github.flinkdb2.options.Db2SinkOptions.WRITE_MODE;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.OptionKeys;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.SessionFactory;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.EarlyCommit;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.options.WriteMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** Rejects invalid option values and combinations, with a message that says what to set. */
final class ConfigCheck {

    private final SinkConfig config;

    private ConfigCheck(SinkConfig config) {
        this.config = config;
    }

    static void check(SinkConfig config) {
        ConfigCheck check = new ConfigCheck(config);
        check.connection();
        check.ranges();
        check.names();
        check.guarantee();
        check.writing();
    }

    private void connection() {
        ConnectionConfig connection = config.connection();
        boolean supplied = connection.dataSource != null || connection.xaDataSource != null;
        checkArgument(
                supplied || isSet(URL),
                "Set url, such as jdbc:db2://host:50000/SAMPLE, or give a data source.");
        checkArgument(
                !supplied
                        || !(isSet(URL) || isSet(USERNAME) || isSet(PASSWORD) || isSet(PROPERTIES)),
                "A data source brings its own address and login. Set either it, or url with"
                        + " username, password and properties.");
        config.find(URL).ifPresent(SessionFactory::checkUrl);
        checkArgument(
                config.get(SOCKET_TIMEOUT).compareTo(config.get(LOCK_TIMEOUT)) > 0,
                "A wait for a lock would cut the connection. Set %s above %s.",
                SOCKET_TIMEOUT.key(),
                LOCK_TIMEOUT.key());
    }

    private void ranges() {
        for (ConfigOption<Duration> option :
                List.of(
                        LOCK_TIMEOUT,
                        CHECK_TIMEOUT,
                        SCHEMA_CHANGE_TIMEOUT,
                        TRANSACTION_TIMEOUT,
                        UPDATE_AFTER_TIMEOUT)) {
            checkArgument(
                    config.get(option).toMillis() > 0,
                    "Set %s above 0: the sink never waits without a limit.",
                    option.key());
        }
        for (ConfigOption<Duration> option : List.of(FLUSH_INTERVAL, RETRY_BACKOFF)) {
            checkArgument(!config.get(option).isNegative(), "Set %s to 0 or more.", option.key());
        }
        for (ConfigOption<Integer> option : List.of(FLUSH_MAX_ROWS, MAX_RETRIES)) {
            checkArgument(config.get(option) >= 0, "Set %s to 0 or more.", option.key());
        }
        for (ConfigOption<Integer> option :
                List.of(
                        MAX_CACHED_TABLES,
                        Db2SinkOptions.ROWS_PER_STATEMENT,
                        Db2SinkOptions.FLUSH_CONNECTIONS)) {
            checkArgument(config.find(option).orElse(1) > 0, "Set %s above 0.", option.key());
        }
        for (ConfigOption<MemorySize> option : List.of(FLUSH_MAX_BYTES, GATE_MAX_BYTES)) {
            checkArgument(config.get(option).getBytes() > 0, "Set %s above 0.", option.key());
        }
        checkArgument(
                config.get(LOCK_TIMEOUT).getSeconds() < Db2Limits.MAX_LOCK_TIMEOUT_SECONDS,
                "Set %s below %s s, which is Db2's limit.",
                LOCK_TIMEOUT.key(),
                Db2Limits.MAX_LOCK_TIMEOUT_SECONDS);
        checkArgument(
                config.get(MAX_COMMIT_ATTEMPTS) > 0,
                "Set %s to 1 or more.",
                MAX_COMMIT_ATTEMPTS.key());
        try {
            config.timeZone();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'"
                            + config.get(TIME_ZONE)
                            + "' is not a time zone. Set "
                            + TIME_ZONE.key()
                            + " to one such as UTC, +08:00 or Europe/Berlin.");
        }
    }

    private void names() {
        for (ConfigOption<?> option : OptionKeys.all()) {
            boolean blank = isSet(option) && config.get(option).toString().isBlank();
            checkArgument(
                    !blank || option.equals(PASSWORD) || option.equals(USERNAME),
                    "%s is empty. Give it a value, or leave it out.",
                    option.key());
        }
        NameTemplate.parse(config.get(TABLE_NAME), 0);
        for (ConfigOption<String> option :
                List.of(COMMIT_MARKER_TABLE, DEAD_LETTER_TABLE, SAVE_MODE_TABLE)) {
            checkArgument(
                    !config.get(option).contains("${"),
                    "%s names one table, so it takes no placeholder.",
                    option.key());
            NameTemplate.parse(config.get(option), 0);
        }
        for (Map.Entry<String, String> column : config.get(COLUMN_TYPES).entrySet()) {
            checkArgument(
                    Db2Type.isSpelling(column.getValue()),
                    "'%s' is not a Db2 type. Set %s.%s to one such as VARCHAR(100) or"
                            + " DECIMAL(12,2).",
                    column.getValue(),
                    COLUMN_TYPES.key(),
                    column.getKey());
        }
    }

    private void guarantee() {
        checkArgument(
                config.get(DELIVERY_GUARANTEE) != DeliveryGuarantee.NONE,
                "Set %s to at-least-once or exactly-once. The sink loses no rows, so it has no"
                        + " guarantee 'none'.",
                DELIVERY_GUARANTEE.key());
        if (isSet(TRANSACTIONAL_ID_PREFIX)) {
            byte[] prefix = config.get(TRANSACTIONAL_ID_PREFIX).getBytes(StandardCharsets.UTF_8);
            checkArgument(
                    prefix.length <= BranchId.MAX_PREFIX_BYTES,
                    "Set %s to 1 to %s bytes.",
                    TRANSACTIONAL_ID_PREFIX.key(),
                    BranchId.MAX_PREFIX_BYTES);
        }
        checkArgument(
                config.isExactlyOnce()
                        || config.get(Db2SinkOptions.COMMIT_PROTOCOL) != CommitProtocol.STAGED,
                "%s staged has no effect unless you set %s to exactly-once.",
                Db2SinkOptions.COMMIT_PROTOCOL.key(),
                DELIVERY_GUARANTEE.key());
        if (config.isExactlyOnce()) {
            exactlyOnce();
        }
    }

    private void exactlyOnce() {
        checkArgument(
                isSet(TRANSACTIONAL_ID_PREFIX),
                "Exactly-once needs %s, by which the sink finds its %s after a"
                        + " failure. Set it to a name that no other sink uses.",
                TRANSACTIONAL_ID_PREFIX.key(),
                config.usesXa() ? "XA branches" : "staged rows");
        if (config.stagesRows()) {
            checkArgument(
                    config.get(COMMIT_MARKERS),
                    "The staged protocol counts the applied rows in commit markers. Set %s to"
                            + " true.",
                    COMMIT_MARKERS.key());
            return;
        }
        checkArgument(
                config.connection().offersXa(),
                "Exactly-once needs XA. Set url, or call setXaDataSource, or set %s to staged.",
                Db2SinkOptions.COMMIT_PROTOCOL.key());
        checkArgument(
                config.get(Db2SinkOptions.TABLE_ORGANIZATION) == TableOrganization.ROW,
                "Db2 allows no XA transaction on a table that is organized by column. Set %s to"
                        + " staged.",
                Db2SinkOptions.COMMIT_PROTOCOL.key());
        checkArgument(
                config.get(COMMIT_MARKERS) || config.get(EARLY_COMMIT) != EarlyCommit.ALWAYS,
                "An early commit needs commit markers. Set %s to true, or %s to never.",
                COMMIT_MARKERS.key(),
                EARLY_COMMIT.key());
    }

    private void writing() {
        checkArgument(
                config.get(SCHEMA_SAVE_MODE) != SchemaSaveMode.RECREATE
                        || config.get(DATA_SAVE_MODE) != DataSaveMode.FAIL_IF_NOT_EMPTY,
                "%s recreate would drop the rows that %s fail-if-not-empty guards. Set one of"
                        + " them.",
                SCHEMA_SAVE_MODE.key(),
                DATA_SAVE_MODE.key());
        checkArgument(
                isSet(CUSTOM_SQL) == (config.get(DATA_SAVE_MODE) == DataSaveMode.CUSTOM_SQL),
                "Set %s together with %s custom-sql, or neither.",
                CUSTOM_SQL.key(),
                DATA_SAVE_MODE.key());
        checkArgument(
                !config.get(SOURCE_TABLE_IN_KEY) || isSet(SOURCE_TABLE_COLUMN),
                "%s needs the column's name. Set %s.",
                SOURCE_TABLE_IN_KEY.key(),
                SOURCE_TABLE_COLUMN.key());
        checkArgument(
                !isSet(SOFT_DELETE_COLUMN) || config.get(DELETES) == DeleteMode.SOFT,
                "%s has no effect unless you set %s to soft.",
                SOFT_DELETE_COLUMN.key(),
                DELETES.key());
        checkArgument(
                !isSet(DEAD_LETTER_TABLE) || config.get(BAD_ROWS) == BadRowPolicy.DEAD_LETTER,
                "%s has no effect unless you set %s to dead-letter.",
                DEAD_LETTER_TABLE.key(),
                BAD_ROWS.key());
        checkArgument(
                config.get(WRITE_MODE) == WriteMode.UPSERT || !needsUpserts(config),
                "Soft deletes, %s and %s work on rows that exist. Set %s to upsert.",
                VERSION_COLUMN.key(),
                SKIP_UNCHANGED.key(),
                WRITE_MODE.key());
        if (isSet(STATEMENT)) {
            checkOwnSql(config);
        }
    }

    /** Rejects options that act on the target tables, which a user's statement does not reveal. */
    static void checkOwnSql(SinkConfig config) {
        DataSaveMode dataMode = config.get(DATA_SAVE_MODE);
        boolean touchesTables =
                config.get(SCHEMA_SAVE_MODE) == SchemaSaveMode.RECREATE
                        || dataMode == DataSaveMode.EMPTY_FIRST
                        || dataMode == DataSaveMode.FAIL_IF_NOT_EMPTY
                        || config.truncates() == TruncatePolicy.APPLY;
        checkArgument(
                !touchesTables && !needsUpserts(config),
                "With your own statement the sink cannot recreate, empty, check or truncate tables,"
                    + " delete softly, or guard updates. Unset those options; %s can prepare the"
                    + " tables.",
                CUSTOM_SQL.key());
    }

    private static boolean needsUpserts(SinkConfig config) {
        return config.get(DELETES) == DeleteMode.SOFT
                || config.get(SKIP_UNCHANGED)
                || config.find(VERSION_COLUMN).isPresent();
    }

    private boolean isSet(ConfigOption<?> option) {
        return config.find(option).isPresent();
    }
}
