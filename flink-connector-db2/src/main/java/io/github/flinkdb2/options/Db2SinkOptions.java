// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.Duration;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** The options of the sink. The builder, Flink SQL and YAML files all use these keys. */
@PublicEvolving
public final class Db2SinkOptions {

    // Connection

    public static final ConfigOption<String> URL =
            key("url")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The database, as jdbc:db2://host:port/database[:name=value;...].");

    public static final ConfigOption<String> USERNAME =
            key("username").stringType().noDefaultValue().withDescription("The Db2 user.");

    public static final ConfigOption<String> PASSWORD =
            key("password").stringType().noDefaultValue().withDescription("The user's password.");

    public static final ConfigOption<Map<String, String>> PROPERTIES =
            key("properties")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription("Properties of IBM's driver, each as properties.NAME.");

    public static final ConfigOption<Duration> LOCK_TIMEOUT =
            key("connection.lock-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(60))
                    .withDescription("The longest wait for a lock.");

    public static final ConfigOption<Duration> SOCKET_TIMEOUT =
            key("connection.socket-timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(5))
                    .withDescription(
                            "The longest wait for an answer from Db2. Must be above the lock"
                                    + " timeout.");

    public static final ConfigOption<Duration> CHECK_TIMEOUT =
            key("connection.check-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(30))
                    .withFallbackKeys("connection.max-retry-timeout")
                    .withDescription(
                            "The longest wait for a login, or for the check of an idle"
                                    + " connection.");

    // Tables

    public static final ConfigOption<String> TABLE_NAME =
            key("table-name")
                    .stringType()
                    .defaultValue("${database_name}.${table_name}")
                    .withDescription(
                            "The Db2 table, as TABLE or SCHEMA.TABLE, with ${database_name},"
                                    + " ${schema_name} and ${table_name} standing for the source's"
                                    + " names. A part in double quotes keeps its letter case.");

    public static final ConfigOption<IdentifierCase> IDENTIFIER_CASE =
            key("sink.identifier-case")
                    .enumType(IdentifierCase.class)
                    .defaultValue(IdentifierCase.UPPER)
                    .withDescription("The letter case of schema, table and column names in Db2.");

    public static final ConfigOption<String> TIME_ZONE =
            key("sink.time-zone")
                    .stringType()
                    .defaultValue("UTC")
                    .withDescription("The zone in which instants are stored as timestamps.");

    public static final ConfigOption<SchemaSaveMode> SCHEMA_SAVE_MODE =
            key("sink.schema-save-mode")
                    .enumType(SchemaSaveMode.class)
                    .defaultValue(SchemaSaveMode.CREATE_IF_MISSING)
                    .withDescription(
                            "What is done about a table before the job first writes to it.");

    public static final ConfigOption<DataSaveMode> DATA_SAVE_MODE =
            key("sink.data-save-mode")
                    .enumType(DataSaveMode.class)
                    .defaultValue(DataSaveMode.APPEND)
                    .withDescription(
                            "What is done about a table's rows before the job first writes to it.");

    public static final ConfigOption<String> CUSTOM_SQL =
            key("sink.custom-sql")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The statement that the data save mode custom-sql runs, once for the"
                                    + " job.");

    public static final ConfigOption<String> SAVE_MODE_TABLE =
            key("sink.save-mode-table")
                    .stringType()
                    .defaultValue("FLINK_DB2_SAVE_MODES")
                    .withDescription(
                            "The table in which the sink records that a save mode has run.");

    public static final ConfigOption<String> TABLE_SPACE =
            key("sink.table-space")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The table space of the tables that the sink creates.");

    public static final ConfigOption<Map<String, String>> COLUMN_TYPES =
            key("sink.column-types")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription(
                            "Db2 types for columns that the sink creates, each as"
                                + " sink.column-types.COLUMN, with the Db2 TABLE or SCHEMA.TABLE"
                                + " before COLUMN where it holds for one table.");

    // Schema changes

    public static final ConfigOption<SchemaChangeBehavior> SCHEMA_CHANGE_BEHAVIOR =
            key("sink.schema-change.behavior")
                    .enumType(SchemaChangeBehavior.class)
                    .defaultValue(SchemaChangeBehavior.LENIENT)
                    .withDescription("What follows when a source table changes its columns.");

    public static final ConfigOption<EarlyCommit> EARLY_COMMIT =
            key("sink.schema-change.early-commit")
                    .enumType(EarlyCommit.class)
                    .defaultValue(EarlyCommit.KEYED_ONLY)
                    .withDescription(
                            "When an exactly-once writer may commit ahead of its checkpoint to let"
                                    + " an ALTER TABLE through. Otherwise it rolls back and the job"
                                    + " replays.");

    public static final ConfigOption<Duration> SCHEMA_CHANGE_TIMEOUT =
            key("sink.schema-change.timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(2))
                    .withDescription("How long DDL is tried while its table is locked.");

    public static final ConfigOption<TruncatePolicy> TRUNCATES =
            key("sink.truncates")
                    .enumType(TruncatePolicy.class)
                    .noDefaultValue()
                    .withDescription(
                            "What follows when a source table is truncated. By default fail under"
                                    + " the schema change behavior exception, and else ignore.");

    // Writing

    public static final ConfigOption<WriteMode> WRITE_MODE =
            key("sink.write-mode")
                    .enumType(WriteMode.class)
                    .defaultValue(WriteMode.UPSERT)
                    .withDescription("MERGE by key, or plain INSERT for streams of inserts.");

    public static final ConfigOption<WriteOrder> WRITE_ORDER =
            key("sink.write-order")
                    .enumType(WriteOrder.class)
                    .defaultValue(WriteOrder.KEY)
                    .withDescription(
                            "Keep the order of each key, or of the whole input through one"
                                    + " writer.");

    public static final ConfigOption<String> STATEMENT =
            key("sink.statement")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Your own statement, run for each insert or update with the row's"
                                    + " values for its markers.");

    public static final ConfigOption<DeleteMode> DELETES =
            key("sink.deletes")
                    .enumType(DeleteMode.class)
                    .defaultValue(DeleteMode.DELETE)
                    .withDescription(
                            "Whether a delete removes its row, is ignored, or marks the row.");

    public static final ConfigOption<String> SOFT_DELETE_COLUMN =
            key("sink.soft-delete-column")
                    .stringType()
                    .defaultValue("IS_DELETED")
                    .withDescription("The column that a soft delete sets to true.");

    public static final ConfigOption<String> VERSION_COLUMN =
            key("sink.version-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "In tables that have this column, a row is updated only by a higher"
                                    + " value, and not deleted by a lower one.");

    public static final ConfigOption<Boolean> SKIP_UNCHANGED =
            key("sink.skip-unchanged")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Leaves a row untouched where an upsert would change none of its"
                                    + " values.");

    public static final ConfigOption<String> OPERATION_COLUMN =
            key("sink.metadata.operation-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("A column that gets INSERT, UPDATE or DELETE.");

    public static final ConfigOption<String> SOURCE_TABLE_COLUMN =
            key("sink.metadata.source-table-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("A column that gets the source table's full name.");

    public static final ConfigOption<Boolean> SOURCE_TABLE_IN_KEY =
            key("sink.metadata.source-table-in-key")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Adds the source table column to every key, so that equal keys of"
                                    + " merged shards stay apart.");

    public static final ConfigOption<String> SOURCE_TIME_COLUMN =
            key("sink.metadata.source-time-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("A column that gets the time of the change in its source.");

    // Buffering

    public static final ConfigOption<Integer> FLUSH_MAX_ROWS =
            key("sink.buffer-flush.max-rows")
                    .intType()
                    .defaultValue(50_000)
                    .withDescription(
                            "A writer flushes when it holds this many rows, after folding, over all"
                                    + " tables. 0 turns this off.");

    public static final ConfigOption<MemorySize> FLUSH_MAX_BYTES =
            key("sink.buffer-flush.max-bytes")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(32))
                    .withDescription(
                            "A writer flushes when its rows take this much heap. It fills one"
                                    + " buffer while it writes another.");

    public static final ConfigOption<Duration> FLUSH_INTERVAL =
            key("sink.buffer-flush.interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "The longest time that a row waits in the buffer. 0 turns the timer"
                                    + " off.");

    // Failures

    public static final ConfigOption<Integer> MAX_RETRIES =
            key("sink.max-retries")
                    .intType()
                    .defaultValue(3)
                    .withDescription("How often a flush is repeated after a transient error.");

    public static final ConfigOption<Duration> RETRY_BACKOFF =
            key("sink.retry-backoff")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "The wait before the first retry of a flush or commit. It doubles with"
                                    + " each one, up to 30 s.");

    public static final ConfigOption<BadRowPolicy> BAD_ROWS =
            key("sink.bad-rows")
                    .enumType(BadRowPolicy.class)
                    .defaultValue(BadRowPolicy.FAIL)
                    .withDescription(
                            "What follows when an event cannot be decoded, a value does not fit, or"
                                    + " Db2 refuses a row.");

    public static final ConfigOption<String> DEAD_LETTER_TABLE =
            key("sink.dead-letter-table")
                    .stringType()
                    .defaultValue("FLINK_DB2_DEAD_LETTERS")
                    .withDescription("The table that takes bad rows under dead-letter.");

    // Exactly-once

    public static final ConfigOption<DeliveryGuarantee> DELIVERY_GUARANTEE =
            key("sink.delivery-guarantee")
                    .enumType(DeliveryGuarantee.class)
                    .defaultValue(DeliveryGuarantee.AT_LEAST_ONCE)
                    .withDescription(
                            "Commit after each flush, or through XA when a checkpoint completes.");

    public static final ConfigOption<String> TRANSACTIONAL_ID_PREFIX =
            key("sink.transactional-id-prefix")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Names this sink's XA branches. At most 64 bytes, unique among the"
                                + " sinks that write to the database, and kept across restarts.");

    public static final ConfigOption<Duration> TRANSACTION_TIMEOUT =
            key("sink.transaction-timeout")
                    .durationType()
                    .defaultValue(Duration.ofHours(1))
                    .withDescription(
                            "Db2 may roll back a branch that is not prepared within this time.");

    public static final ConfigOption<Integer> MAX_COMMIT_ATTEMPTS =
            key("sink.max-commit-attempts")
                    .intType()
                    .defaultValue(3)
                    .withDescription(
                            "How often a commit is tried before the job fails over and tries"
                                    + " again.");

    public static final ConfigOption<Boolean> COMMIT_MARKERS =
            key("sink.commit-markers.enabled")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether each branch writes a marker row, which tells a committed"
                                    + " branch from a lost one.");

    public static final ConfigOption<String> COMMIT_MARKER_TABLE =
            key("sink.commit-markers.table")
                    .stringType()
                    .defaultValue("FLINK_DB2_COMMITS")
                    .withDescription("The table of the commit markers.");

    public static final ConfigOption<Boolean> FAIL_ON_LOST_BRANCH =
            key("sink.fail-on-lost-branch")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether the job fails, or only warns, when a checkpointed branch was"
                                    + " rolled back.");

    public static final ConfigOption<MemorySize> GATE_MAX_BYTES =
            key("sink.gate.max-bytes")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(64))
                    .withDescription(
                            "The heap, for each writer, of changes that wait for the commit of an"
                                    + " earlier change of their key.");

    private Db2SinkOptions() {}
}
