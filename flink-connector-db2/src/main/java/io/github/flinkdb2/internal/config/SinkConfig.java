// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.EarlyCommit;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.options.WriteMode;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** A sink's complete configuration, which is serialized with the job. */
@Internal
public final class SinkConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Configuration options;
    private final List<TableRule<String>> routes;
    private final List<TableRule<List<String>>> keys;
    private final ConnectionConfig connection;

    public SinkConfig(
            Configuration options,
            List<TableRule<String>> routes,
            List<TableRule<List<String>>> keys,
            ConnectionConfig connection) {
        this.options = new Configuration(options);
        this.routes = List.copyOf(routes);
        this.keys = List.copyOf(keys);
        this.connection = connection;
    }

    /** The value of an option that has a default or is known to be set. */
    public <V> V get(ConfigOption<V> option) {
        return requireNonNull(options.get(option), option.key());
    }

    /** The value that the user set, if any. */
    public <V> Optional<V> find(ConfigOption<V> option) {
        return options.getOptional(option);
    }

    public boolean isExactlyOnce() {
        return get(Db2SinkOptions.DELIVERY_GUARANTEE) == DeliveryGuarantee.EXACTLY_ONCE;
    }

    /** Whether rows go into XA transactions, which hold locks until their checkpoint completes. */
    public boolean usesXa() {
        return isExactlyOnce() && get(Db2SinkOptions.COMMIT_PROTOCOL) == CommitProtocol.XA;
    }

    /** Whether rows wait in a staging table until their checkpoint completes. */
    public boolean stagesRows() {
        return isExactlyOnce() && !usesXa();
    }

    /** The most rows in a flush, and in a transaction that applies staged rows. */
    public int maxFlushRows() {
        int rows = get(Db2SinkOptions.FLUSH_MAX_ROWS);
        return rows == 0 ? Integer.MAX_VALUE : rows;
    }

    /** The most connections over which a writer sends one flush. */
    public int flushConnections() {
        if (isExactlyOnce()) {
            return 1;
        }
        // The user's data source may be a pool, which could make a further connection wait forever.
        boolean ownSource = connection().dataSource != null || connection().xaDataSource != null;
        return ownSource
                ? find(Db2SinkOptions.FLUSH_CONNECTIONS).orElse(1)
                : get(Db2SinkOptions.FLUSH_CONNECTIONS);
    }

    /** Whether exactly-once may commit rows before their checkpoint completes. */
    public boolean mayCommitEarly(boolean replayable) {
        EarlyCommit policy = get(Db2SinkOptions.EARLY_COMMIT);
        // Without markers the committer could not tell an early commit from a loss.
        return get(Db2SinkOptions.COMMIT_MARKERS)
                && (policy == EarlyCommit.ALWAYS
                        || (policy == EarlyCommit.KEYED_ONLY && replayable));
    }

    /** Whether the options let the writer keep only the latest change of each key. */
    public boolean mayDeduplicate() {
        // A staged flush does not hold the replaced changes, which a refused row falls back on.
        return (get(Db2SinkOptions.BAD_ROWS) == BadRowPolicy.FAIL || !stagesRows())
                && get(Db2SinkOptions.WRITE_MODE) == WriteMode.UPSERT
                && get(Db2SinkOptions.DELETES) != DeleteMode.SOFT
                && find(Db2SinkOptions.VERSION_COLUMN).isEmpty();
    }

    /** Whether the save mode lets the sink create a missing table. */
    public boolean createsTables() {
        SchemaSaveMode mode = get(Db2SinkOptions.SCHEMA_SAVE_MODE);
        return mode != SchemaSaveMode.FAIL_IF_MISSING && mode != SchemaSaveMode.IGNORE;
    }

    /** The table space that the user named. It is upper-cased unless one has its exact spelling. */
    public Optional<String> tableSpaceAmong(Set<String> existing) {
        return find(Db2SinkOptions.TABLE_SPACE)
                .map(given -> existing.contains(given) ? given : given.toUpperCase(Locale.ROOT));
    }

    public ZoneId timeZone() {
        return ZoneId.of(get(Db2SinkOptions.TIME_ZONE));
    }

    public TruncatePolicy truncates() {
        boolean strict =
                get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR) == SchemaChangeBehavior.EXCEPTION;
        return find(Db2SinkOptions.TRUNCATES)
                .orElse(strict ? TruncatePolicy.FAIL : TruncatePolicy.IGNORE);
    }

    /** Applies {@code sink.identifier-case} to a name. */
    public String cased(String name) {
        switch (get(Db2SinkOptions.IDENTIFIER_CASE)) {
            case UPPER:
                return name.toUpperCase(Locale.ROOT);
            case LOWER:
                return name.toLowerCase(Locale.ROOT);
            default:
                return name;
        }
    }

    public List<TableRule<String>> routes() {
        return routes;
    }

    public List<TableRule<List<String>>> keys() {
        return keys;
    }

    public ConnectionConfig connection() {
        return connection;
    }
}
