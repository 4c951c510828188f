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
                            "The JDBC URL of the database, as"
                                    + " jdbc:db2://host:port/database[:name=value;...].");

    public static final ConfigOption<String> USERNAME =
            key("username").stringType().noDefaultValue().withDescription("The Db2 user.");

    public static final ConfigOption<String> PASSWORD =
            key("password").stringType().noDefaultValue().withDescription("The user's password.");

    public static final ConfigOption<Map<String, String>> PROPERTIES =
            key("properties")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription(
                            "Properties of IBM's JDBC driver. Write each one as properties.NAME.");

    public static final ConfigOption<Duration> LOCK_TIMEOUT =
            key("connection.lock-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(60))
                    .withDescription(
                            "How long a statement waits for a lock. It also limits how long the"
                                + " sink waits for a prepared transaction to be committed before it"
                                + " fails the job.");

    public static final ConfigOption<Duration> SOCKET_TIMEOUT =
            key("connection.socket-timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(5))
                    .withDescription(
                            "How long the sink waits for an answer from Db2. It must be longer than"
                                    + " the lock timeout.");

    public static final ConfigOption<Duration> CHECK_TIMEOUT =
            key("connection.check-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(30))
                    .withFallbackKeys("connection.max-retry-timeout")
                    .withDescription(
                            "How long the sink waits for a login, or for Db2 to confirm that an"
                                    + " idle connection still works.");

    // Tables

    public static final ConfigOption<String> TABLE_NAME =
            key("table-name")
                    .stringType()
                    .defaultValue("${database_name}.${table_name}")
                    .withDescription(
                            "The Db2 table to write to, as TABLE or SCHEMA.TABLE. The placeholders"
                                + " ${database_name}, ${schema_name} and ${table_name} stand for"
                                + " the parts of the source table's name. A part in double quotes"
                                + " keeps its letter case.");

    public static final ConfigOption<IdentifierCase> IDENTIFIER_CASE =
            key("sink.identifier-case")
                    .enumType(IdentifierCase.class)
                    .defaultValue(IdentifierCase.UPPER)
                    .withDescription("The letter case of schema, table and column names in Db2.");

    public static final ConfigOption<String> TIME_ZONE =
            key("sink.time-zone")
                    .stringType()
                    .defaultValue("UTC")
                    .withDescription(
                            "The time zone in which points in time (instants) are stored in"
                                    + " TIMESTAMP columns.");

    public static final ConfigOption<SchemaSaveMode> SCHEMA_SAVE_MODE =
            key("sink.schema-save-mode")
                    .enumType(SchemaSaveMode.class)
                    .defaultValue(SchemaSaveMode.CREATE_IF_MISSING)
                    .withDescription(
                            "Whether a table is created, recreated or must exist before the job"
                                    + " first writes to it.");

    public static final ConfigOption<DataSaveMode> DATA_SAVE_MODE =
            key("sink.data-save-mode")
                    .enumType(DataSaveMode.class)
                    .defaultValue(DataSaveMode.APPEND)
                    .withDescription(
                            "What happens to the existing rows of a table before the job first"
                                    + " writes to it.");

    public static final ConfigOption<String> CUSTOM_SQL =
            key("sink.custom-sql")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The SQL statement to run when the data save mode is custom-sql. It"
                                    + " runs once for the whole job.");

    public static final ConfigOption<String> SAVE_MODE_TABLE =
            key("sink.save-mode-table")
                    .stringType()
                    .defaultValue("FLINK_DB2_SAVE_MODES")
                    .withDescription(
                            "The table in which the sink records that a save mode has run, so that"
                                    + " a restart does not run it again.");

    public static final ConfigOption<String> TABLE_SPACE =
            key("sink.table-space")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The table space of the tables that the sink creates.");

    public static final ConfigOption<TableOrganization> TABLE_ORGANIZATION =
            key("sink.table-organization")
                    .enumType(TableOrganization.class)
                    .defaultValue(TableOrganization.ROW)
                    .withDescription(
                            "How the tables that the sink creates are organized. A table that"
                                    + " exists is written as the catalog describes it.");

    public static final ConfigOption<Map<String, String>> COLUMN_TYPES =
            key("sink.column-types")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription(
                            "Overrides the Db2 type of columns that the sink creates. Write"
                                + " sink.column-types.COLUMN for all tables, or put Db2's TABLE or"
                                + " SCHEMA.TABLE before COLUMN for one table.");

    // Schema changes

    public static final ConfigOption<SchemaChangeBehavior> SCHEMA_CHANGE_BEHAVIOR =
            key("sink.schema-change.behavior")
                    .enumType(SchemaChangeBehavior.class)
                    .defaultValue(SchemaChangeBehavior.LENIENT)
                    .withDescription(
                            "What the sink does when the columns of a source table change.");

    public static final ConfigOption<EarlyCommit> EARLY_COMMIT =
            key("sink.schema-change.early-commit")
                    .enumType(EarlyCommit.class)
                    .defaultValue(EarlyCommit.KEYED_ONLY)
                    .withDescription(
                            "When an exactly-once writer may commit before its checkpoint"
                                + " completes, to release the locks that block an ALTER TABLE. If"
                                + " it may not, it rolls back, and the job restarts from the last"
                                + " checkpoint.");

    public static final ConfigOption<Duration> SCHEMA_CHANGE_TIMEOUT =
            key("sink.schema-change.timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(2))
                    .withDescription(
                            "How long the sink keeps trying a DDL statement while its table is"
                                    + " locked.");

    public static final ConfigOption<TruncatePolicy> TRUNCATES =
            key("sink.truncates")
                    .enumType(TruncatePolicy.class)
                    .noDefaultValue()
                    .withDescription(
                            "What the sink does when a source table is truncated. The default is"
                                    + " fail if the schema change behavior is exception, and ignore"
                                    + " otherwise.");

    // Writing

    public static final ConfigOption<WriteMode> WRITE_MODE =
            key("sink.write-mode")
                    .enumType(WriteMode.class)
                    .defaultValue(WriteMode.UPSERT)
                    .withDescription(
                            "Whether rows are written with MERGE by key, or with plain INSERT,"
                                    + " which suits only a stream of inserts.");

    public static final ConfigOption<WriteOrder> WRITE_ORDER =
            key("sink.write-order")
                    .enumType(WriteOrder.class)
                    .defaultValue(WriteOrder.KEY)
                    .withDescription(
                            "Whether the sink keeps the order of the changes of each key, or the"
                                + " order of the whole input. The latter uses a single writer.");

    public static final ConfigOption<String> STATEMENT =
            key("sink.statement")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Your own SQL statement, which the sink runs for each insert or update."
                                    + " The row's values are bound to its parameter markers.");

    public static final ConfigOption<DeleteMode> DELETES =
            key("sink.deletes")
                    .enumType(DeleteMode.class)
                    .defaultValue(DeleteMode.DELETE)
                    .withDescription(
                            "Whether a delete removes its row, is ignored, or only marks the row as"
                                    + " deleted.");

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
                            "A column that protects rows from late changes. In tables that have it,"
                                + " an update needs a higher version than the row has, and a delete"
                                + " needs the same or a higher one.");

    public static final ConfigOption<Boolean> SKIP_UNCHANGED =
            key("sink.skip-unchanged")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether to leave a row untouched when an upsert would change none of"
                                    + " its values.");

    public static final ConfigOption<String> OPERATION_COLUMN =
            key("sink.metadata.operation-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The name of an extra column that holds the last operation: INSERT,"
                                    + " UPDATE or DELETE.");

    public static final ConfigOption<String> SOURCE_TABLE_COLUMN =
            key("sink.metadata.source-table-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The name of an extra column that holds the source table's full name.");

    public static final ConfigOption<Boolean> SOURCE_TABLE_IN_KEY =
            key("sink.metadata.source-table-in-key")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether the source table column is added to every key. Rows of"
                                + " different source tables then stay apart in one Db2 table, even"
                                + " if their keys are equal.");

    public static final ConfigOption<String> SOURCE_TIME_COLUMN =
            key("sink.metadata.source-time-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The name of an extra column that holds the time at which the change"
                                    + " was made in the source.");

    // Buffering

    public static final ConfigOption<Integer> FLUSH_MAX_ROWS =
            key("sink.buffer-flush.max-rows")
                    .intType()
                    .defaultValue(50_000)
                    .withDescription(
                            "A writer flushes when its buffer holds this many rows, counted over"
                                + " all tables and after deduplication. 0 turns this limit off.");

    public static final ConfigOption<MemorySize> FLUSH_MAX_BYTES =
            key("sink.buffer-flush.max-bytes")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(32))
                    .withDescription(
                            "A writer flushes when its buffer takes this much heap. It fills one"
                                + " buffer while it writes another, so it can use twice this"
                                + " amount. If neither this nor max-rows is set, a buffer may grow"
                                + " to four times both, where that saves work and the heap has"
                                + " room.");

    public static final ConfigOption<Duration> FLUSH_INTERVAL =
            key("sink.buffer-flush.interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "A writer flushes this long after a row enters its buffer. If the"
                                    + " previous flush is still running then, it waits another"
                                    + " interval. 0 turns the timer off.");

    public static final ConfigOption<Integer> FLUSH_CONNECTIONS =
            key("sink.buffer-flush.connections")
                    .intType()
                    .defaultValue(4)
                    .withDescription(
                            "Under at-least-once, the most connections over which a writer sends"
                                    + " a flush of 16 or more tables. With your own data source,"
                                    + " the default is 1.");

    public static final ConfigOption<Integer> ROWS_PER_STATEMENT =
            key("sink.rows-per-statement")
                    .intType()
                    .noDefaultValue()
                    .withDescription(
                            "The number of rows in each INSERT or MERGE. If it is not set, a writer"
                                + " times one row against many for each busy table, and keeps the"
                                + " faster form.");

    public static final ConfigOption<Boolean> ALWAYS_MERGE =
            key("sink.always-merge")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Writes every upsert by MERGE, with all its values. Otherwise new rows"
                                + " may be inserted, and large values that did not change may be"
                                + " left out.");

    public static final ConfigOption<Duration> UPDATE_AFTER_TIMEOUT =
            key("sink.update-after-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(30))
                    .withDescription(
                            "How long an UPDATE_BEFORE waits for its UPDATE_AFTER while no other"
                                + " change shows that none will come. After that, it deletes its"
                                + " row.");

    public static final ConfigOption<Integer> MAX_CACHED_TABLES =
            key("sink.max-cached-tables")
                    .intType()
                    .defaultValue(10_000)
                    .withDescription(
                            "How many source tables each subtask remembers, in memory and in"
                                + " checkpoints. Beyond that, it forgets the table that has been"
                                + " idle longest, and reads the catalog again if that table"
                                + " returns.");

    // Failures

    public static final ConfigOption<Integer> MAX_RETRIES =
            key("sink.max-retries")
                    .intType()
                    .defaultValue(3)
                    .withDescription("How many times a flush is retried after a transient error.");

    public static final ConfigOption<Duration> RETRY_BACKOFF =
            key("sink.retry-backoff")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "The wait before the first retry of a flush or a commit. It doubles"
                                    + " with each retry, up to 30 s.");

    public static final ConfigOption<BadRowPolicy> BAD_ROWS =
            key("sink.bad-rows")
                    .enumType(BadRowPolicy.class)
                    .defaultValue(BadRowPolicy.FAIL)
                    .withDescription(
                            "What the sink does when an event cannot be decoded, a value does not"
                                    + " fit its column, or Db2 refuses a row.");

    public static final ConfigOption<String> DEAD_LETTER_TABLE =
            key("sink.dead-letter-table")
                    .stringType()
                    .defaultValue("FLINK_DB2_DEAD_LETTERS")
                    .withDescription(
                            "The table that receives bad rows when sink.bad-rows is dead-letter.");

    // Exactly-once

    public static final ConfigOption<DeliveryGuarantee> DELIVERY_GUARANTEE =
            key("sink.delivery-guarantee")
                    .enumType(DeliveryGuarantee.class)
                    .defaultValue(DeliveryGuarantee.AT_LEAST_ONCE)
                    .withDescription(
                            "At-least-once commits after each flush. Exactly-once commits when a"
                                    + " checkpoint completes.");

    public static final ConfigOption<CommitProtocol> COMMIT_PROTOCOL =
            key("sink.commit-protocol")
                    .enumType(CommitProtocol.class)
                    .defaultValue(CommitProtocol.XA)
                    .withDescription(
                            "Whether exactly-once holds a checkpoint's rows in XA transactions, or"
                                    + " in a staging table from which they are applied in small"
                                    + " transactions.");

    public static final ConfigOption<String> TRANSACTIONAL_ID_PREFIX =
            key("sink.transactional-id-prefix")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Identifies the XA transactions or the staging table of this sink, and"
                                + " is required for exactly-once. It has at most 64 bytes. It must"
                                + " be unique among the sinks that write to the database, and stay"
                                + " the same across restarts.");

    public static final ConfigOption<Duration> TRANSACTION_TIMEOUT =
            key("sink.transaction-timeout")
                    .durationType()
                    .defaultValue(Duration.ofHours(1))
                    .withDescription(
                            "Db2 may roll back an XA transaction that is not prepared within this"
                                    + " time.");

    public static final ConfigOption<Integer> MAX_COMMIT_ATTEMPTS =
            key("sink.max-commit-attempts")
                    .intType()
                    .defaultValue(3)
                    .withDescription(
                            "How many times the commit of an XA transaction is tried before the job"
                                    + " fails over. The restarted job tries again.");

    public static final ConfigOption<Boolean> COMMIT_MARKERS =
            key("sink.commit-markers.enabled")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether each XA transaction inserts a marker row, from which the sink"
                                + " can tell after a failure whether the transaction was committed"
                                + " or lost. The staged protocol always needs the markers.");

    public static final ConfigOption<String> COMMIT_MARKER_TABLE =
            key("sink.commit-markers.table")
                    .stringType()
                    .defaultValue("FLINK_DB2_COMMITS")
                    .withDescription("The table that holds the commit markers.");

    public static final ConfigOption<Boolean> FAIL_ON_LOST_BRANCH =
            key("sink.fail-on-lost-branch")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether the job fails when rows of a completed checkpoint are lost,"
                                + " because their XA transaction was rolled back or their staged"
                                + " rows were removed. If false, the sink only logs a warning.");

    public static final ConfigOption<MemorySize> GATE_MAX_BYTES =
            key("sink.gate.max-bytes")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(64))
                    .withDescription(
                            "How much heap the gate of each writer may use for changes that wait"
                                + " until an earlier change of their key is committed. Beyond that,"
                                + " the gate slows the input down or spills to disk.");

    private Db2SinkOptions() {}
}
