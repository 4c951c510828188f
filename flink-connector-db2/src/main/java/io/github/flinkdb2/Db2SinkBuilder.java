// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.StatementBinder;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.OptionKeys;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.config.TableRule;
import io.github.flinkdb2.internal.runtime.route.SinkInput;
import io.github.flinkdb2.internal.runtime.route.UserStatement;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Db2Sink}. It needs a URL or a data source, and a decoder or statements:
 *
 * <pre>{@code
 * Db2Sink.<String>builder()
 *         .setUrl("jdbc:db2://localhost:50000/SAMPLE")
 *         .setUsername("db2inst1")
 *         .setPassword(password)
 *         .setDecoder(DebeziumJson.ofString())
 *         .build();
 * }</pre>
 *
 * <p>Every other setting is one of the {@link Db2SinkOptions}. An invalid setting makes its setter
 * or {@link #build} throw an IllegalArgumentException.
 */
@PublicEvolving
public final class Db2SinkBuilder<T> {
    private final Configuration options = new Configuration();
    private final List<TableRule<String>> routes = new ArrayList<>();
    private final List<TableRule<List<String>>> keys = new ArrayList<>();
    private final List<UserStatement<T>> statements = new ArrayList<>();
    private final List<UserStatement<T>> besideDecoder = new ArrayList<>();
    private @Nullable ChangeDecoder<T> decoder;
    private @Nullable SerializableSupplier<? extends DataSource> dataSource;
    private @Nullable SerializableSupplier<? extends XADataSource> xaDataSource;

    Db2SinkBuilder() {}

    public Db2SinkBuilder<T> setUrl(String url) {
        return set(Db2SinkOptions.URL, url);
    }

    public Db2SinkBuilder<T> setUsername(String username) {
        return set(Db2SinkOptions.USERNAME, username);
    }

    public Db2SinkBuilder<T> setPassword(String password) {
        return set(Db2SinkOptions.PASSWORD, password);
    }

    /**
     * Sets a property of IBM's driver, such as sslConnection. It overrides the same property in the
     * URL.
     */
    public Db2SinkBuilder<T> setProperty(String name, String value) {
        return setOptions(
                Collections.singletonMap(Db2SinkOptions.PROPERTIES.key() + "." + name, value));
    }

    /**
     * Connects through your own data source instead of a URL. The supplier is called on the task
     * managers. On IBM's data sources, call setInterruptProcessingMode(2), so that a cancelled job
     * can interrupt a call that waits for a lock.
     */
    public Db2SinkBuilder<T> setDataSource(SerializableSupplier<? extends DataSource> supplier) {
        dataSource = clean(supplier);
        return this;
    }

    /**
     * Connects through your own XA data source instead of a URL, for exactly-once. Call {@link
     * #setDataSource} as well if a schema change may need a REORG, which Db2 runs only on a plain
     * connection.
     */
    public Db2SinkBuilder<T> setXaDataSource(
            SerializableSupplier<? extends XADataSource> supplier) {
        xaDataSource = clean(supplier);
        return this;
    }

    /** Sets how elements become changes: DebeziumJson, RowDecoders, or your own. */
    public Db2SinkBuilder<T> setDecoder(ChangeDecoder<T> changeDecoder) {
        decoder = clean(changeDecoder);
        return this;
    }

    /**
     * Runs your own SQL statement for each element, instead of using a decoder. Several statements
     * run in the order in which they were added, and are never deduplicated.
     *
     * @param keyParameters the positions, counted from 1, of the parameter markers that identify
     *     the row that the statement changes. Elements with equal values for these markers keep
     *     their order, across all statements. If you give none, a single writer runs the statement.
     */
    public Db2SinkBuilder<T> addStatement(
            String sql, StatementBinder<T> binder, int... keyParameters) {
        String text = withoutTerminator(sql);
        checkArgument(!text.isEmpty(), "A statement must not be empty.");
        checkArgument(
                Arrays.stream(keyParameters).allMatch(marker -> marker > 0),
                "Key parameters are counted from 1.");
        int[] keyOffsets = Arrays.stream(keyParameters).map(marker -> marker - 1).toArray();
        statements.add(new UserStatement<>(text, clean(binder), keyOffsets));
        return this;
    }

    /**
     * Sets the Db2 table of the source tables that no route matches. See {@link
     * Db2SinkOptions#TABLE_NAME}.
     */
    public Db2SinkBuilder<T> setTableName(String template) {
        NameTemplate.parse(template, 0);
        return set(Db2SinkOptions.TABLE_NAME, template);
    }

    /**
     * Sends the source tables whose full name matches the regular expression to a Db2 table. A name
     * of three parts also matches as schema.table. The first route that matches wins. The template
     * takes the placeholders of {@link Db2SinkOptions#TABLE_NAME}, and ${1} to ${9} for the groups
     * of the regular expression.
     */
    public Db2SinkBuilder<T> addRoute(String sourceTables, String template) {
        TableRule<String> route = new TableRule<>(sourceTables, template);
        NameTemplate.parse(template, route.tables().groupCount());
        routes.add(route);
        return this;
    }

    /**
     * Sets the key columns of the source tables that match the regular expression. The first match
     * wins.
     */
    public Db2SinkBuilder<T> setPrimaryKey(String sourceTables, String... columns) {
        checkArgument(columns.length > 0, "Name at least one key column for '%s'.", sourceTables);
        keys.add(new TableRule<>(sourceTables, List.of(columns)));
        return this;
    }

    public Db2SinkBuilder<T> setDeliveryGuarantee(DeliveryGuarantee guarantee) {
        return set(Db2SinkOptions.DELIVERY_GUARANTEE, guarantee);
    }

    /** Chooses how exactly-once is achieved. See {@link Db2SinkOptions#COMMIT_PROTOCOL}. */
    public Db2SinkBuilder<T> setCommitProtocol(CommitProtocol protocol) {
        return set(Db2SinkOptions.COMMIT_PROTOCOL, protocol);
    }

    /**
     * Sets the name of this sink's XA transactions or staging table, which exactly-once requires.
     * See {@link Db2SinkOptions#TRANSACTIONAL_ID_PREFIX}.
     */
    public Db2SinkBuilder<T> setTransactionalIdPrefix(String prefix) {
        return set(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX, prefix);
    }

    /**
     * Sets one of the {@link Db2SinkOptions}. If the value is a map, its entries are added to those
     * that were set before.
     */
    public <V> Db2SinkBuilder<T> set(ConfigOption<V> option, V value) {
        checkArgument(
                OptionKeys.all().contains(option),
                "'%s' is not one of the Db2SinkOptions.",
                option.key());
        checkArgument(value != null, "The value for %s is null.", option.key());
        if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                String key = option.key() + "." + entry.getKey();
                options.setString(key, String.valueOf(entry.getValue()));
            }
        } else {
            options.set(option, value);
        }
        return this;
    }

    /** Sets options by their keys, with the values as text. An unknown key is refused. */
    public Db2SinkBuilder<T> setOptions(Map<String, String> keysAndValues) {
        keysAndValues.forEach((key, value) -> OptionKeys.set(options, key, value));
        return this;
    }

    public Db2Sink<T> build() {
        SinkConfig config = buildConfig();
        if (statements.isEmpty()) {
            checkArgument(
                    decoder != null,
                    "Say how elements become changes: call setDecoder, as with"
                            + " DebeziumJson.ofString(), or addStatement.");
            return new Db2Sink<>(
                    config, SinkInput.decodedBy(requireNonNull(decoder)).with(besideDecoder));
        }
        checkArgument(
                decoder == null && config.find(Db2SinkOptions.STATEMENT).isEmpty(),
                "addStatement takes the place of a decoder and of sink.statement. Use one of them"
                        + " in a sink.");
        ConfigCheck.checkOwnSql(config);
        return new Db2Sink<>(config, SinkInput.boundTo(statements));
    }

    /** Lets a tool of this project run a statement in the transaction of the decoded changes. */
    @Internal
    public Db2SinkBuilder<T> addStatementBesideDecoder(String sql, StatementBinder<T> binder) {
        besideDecoder.add(new UserStatement<>(sql, clean(binder), new int[0]));
        return this;
    }

    /** The checked settings alone, for the tools and adapters of this project. */
    @Internal
    public SinkConfig buildConfig() {
        for (ConfigOption<String> sql :
                List.of(Db2SinkOptions.STATEMENT, Db2SinkOptions.CUSTOM_SQL)) {
            options.getOptional(sql).ifPresent(text -> options.set(sql, withoutTerminator(text)));
        }
        ConnectionConfig connection = new ConnectionConfig(options, dataSource, xaDataSource);
        SinkConfig config = new SinkConfig(options, routes, keys, connection);
        ConfigCheck.check(config);
        return config;
    }

    /** SQL copied from a script ends in a semicolon, which Db2 refuses through JDBC. */
    private static String withoutTerminator(String sql) {
        String text = sql.strip();
        return text.endsWith(";") ? text.substring(0, text.length() - 1).strip() : text;
    }

    private static <F> F clean(F function) {
        ClosureCleaner.clean(requireNonNull(function), ClosureCleanerLevel.RECURSIVE, true);
        // The cleaner does not look into lambdas.
        ClosureCleaner.ensureSerializable(function);
        return function;
    }
}
