// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.xa.AttemptBranches;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.commit.xa.BranchResolver;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Answers what a sink would do, and resolves its branches by hand. It changes no user table. */
@Internal
public final class SinkInspector implements AutoCloseable {
    private final SinkConfig config;
    private final Db2Connection plain;
    private final Db2Connection xa;
    private final CatalogReader catalog;
    private final ShapePlanner planner;

    /**
     * @param config comes from Db2SinkBuilder.buildConfig
     */
    public SinkInspector(SinkConfig config) {
        this.config = config;
        this.plain = Db2Connection.plain(config);
        this.xa = Db2Connection.xa(config);
        this.catalog = new CatalogReader(plain);
        this.planner = new ShapePlanner(config, catalog, table -> {});
    }

    /** An auto-commit connection with the sink's login and timeouts. */
    public Db2Connection database() {
        return plain;
    }

    public CatalogReader catalog() {
        return catalog;
    }

    /** The Db2 table, key and columns of a source table: its own in order, then any metadata. */
    public RowShape route(TableSchema schema) {
        return planner.plan(schema);
    }

    /** The DDL that the sink would run for the shape now. */
    public List<String> plannedDdl(RowShape shape) {
        return new TableKeeper(config, plain, catalog, true).plan(shape);
    }

    /**
     * Turns a change's value into what the column holds once it is written. The function throws a
     * RowProblem for a value that does not fit.
     */
    public UnaryOperator<@Nullable Object> storedValue(Db2Column column) {
        ValueConverter converter = new ValueConverter(column, config.timeZone(), () -> {});
        return value -> converter.convert(RowValues.normalize(value));
    }

    /** The sink's prepared branches. Those of a running job are among them. */
    public List<BranchId> inDoubt() {
        return new BranchResolver(config, xa).inDoubt();
    }

    public void commit(BranchId branch) {
        new BranchResolver(config, xa).commit(branch);
    }

    public void rollBack(BranchId branch) {
        new BranchResolver(config, xa).rollBack(branch);
    }

    /**
     * Prepares a branch that holds a commit marker, finds it from a second connection, and rolls it
     * back there. It creates the marker table if the sink would.
     */
    public void checkXa() {
        try (Db2Connection first = Db2Connection.xa(config)) {
            AttemptBranches branches =
                    new AttemptBranches(
                            config,
                            first,
                            new WriterStart(
                                    UUID.randomUUID(), WriterSignal.NO_CHECKPOINT, Set.of()),
                            0);
            branches.useMarkers(catalog, new TableKeeper(config, plain, catalog, true));
            try {
                branches.enlist();
                branches.prepare(WriterSignal.NO_CHECKPOINT)
                        .map(Db2Committable::branch)
                        .ifPresent(this::findAndRollBack);
            } finally {
                branches.rollBackOpen();
            }
        }
    }

    private void findAndRollBack(BranchId branch) {
        try {
            if (!inDoubt().contains(branch)) {
                throw new Db2SinkException(
                        "A prepared branch is not listed on a second connection, so it could not be"
                                + " recovered. Check that the server supports XA, or use"
                                + " at-least-once.");
            }
        } finally {
            rollBack(branch);
        }
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(plain, xa);
    }
}
