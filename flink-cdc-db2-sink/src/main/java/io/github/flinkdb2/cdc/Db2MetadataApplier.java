// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the destructive DDL, on the JobManager. All other changes are left to the writers, which
 * create, widen and reorganize tables as they do for any input.
 */
final class Db2MetadataApplier implements MetadataApplier {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(Db2MetadataApplier.class);

    private final PipelineSettings settings;

    Db2MetadataApplier(PipelineSettings settings) {
        this.settings = settings;
    }

    @Override
    public MetadataApplier setAcceptedSchemaEvolutionTypes(Set<SchemaChangeEventType> types) {
        settings.setAccepted(types);
        return this;
    }

    @Override
    public boolean acceptsSchemaEvolutionType(SchemaChangeEventType type) {
        return settings.accepts(type);
    }

    @Override
    public void applySchemaChange(SchemaChangeEvent event) {
        if (settings.failsAt(event.getType())) {
            throw new BadInputException(
                    "The source table "
                            + event.tableId()
                            + " was truncated. Set sink.truncates to apply or ignore.");
        } else if (!settings.destroysAt(event.getType())) {
            return;
        }
        SinkConfig config = settings.config();
        try (Db2Connection database = Db2Connection.plain(config)) {
            CatalogReader catalog = new CatalogReader(database);
            TableName target =
                    new ShapePlanner(config, catalog, table -> {})
                            .targetOf(RecordLayout.idOf(event.tableId()));
            new DdlJournal(settings, database, catalog)
                    .applyOnce(
                            target,
                            () ->
                                    database.retrying(
                                            SqlFailure::isRetryable,
                                            () -> {
                                                catalog.read(target)
                                                        .ifPresent(
                                                                table ->
                                                                        run(
                                                                                database,
                                                                                table,
                                                                                new DestructiveDdl(
                                                                                                table,
                                                                                                config)
                                                                                        .statementsFor(
                                                                                                event)));
                                                return true;
                                            }));
        }
    }

    private static void run(Db2Connection database, Db2Table table, List<String> statements) {
        try {
            Db2Session session = database.session();
            session.inTransaction(
                    () -> {
                        for (String statement : statements) {
                            session.execute(statement);
                        }
                    });
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Changing " + table.name());
        }
        statements.forEach(statement -> LOG.info("Ran {}", statement));
    }
}
