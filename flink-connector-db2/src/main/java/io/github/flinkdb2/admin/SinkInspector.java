// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.admin;

import io.github.flinkdb2.catalog.Catalog;
import io.github.flinkdb2.catalog.Db2Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.ddl.TableKeeper;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.message.Signal;
import io.github.flinkdb2.message.Start;
import io.github.flinkdb2.message.Values;
import io.github.flinkdb2.options.SinkConfig;
import io.github.flinkdb2.route.ShapePlanner;
import io.github.flinkdb2.value.ValueConverter;
import io.github.flinkdb2.xa.BranchId;
import io.github.flinkdb2.xa.Branches;
import io.github.flinkdb2.xa.Coordinator;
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
    private final Database plain;
    private final Database xa;
    private final Catalog catalog;
    private final ShapePlanner planner;

    /**
     * @param config comes from Db2SinkBuilder.buildConfig
     */
    public SinkInspector(SinkConfig config) {
        this.config = config;
        this.plain = Database.plain(config);
        this.xa = Database.xa(config);
        this.catalog = new Catalog(plain);
        this.planner = new ShapePlanner(config, catalog, table -> {});
    }

    /** An auto-commit connection with the sink's login and timeouts. */
    public Database database() {
        return plain;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** The Db2 table, key and columns of a source table: its own in order, then any metadata. */
    public Shape route(TableSchema schema) {
        return planner.plan(schema);
    }

    /** The DDL that the sink would run for the shape now. */
    public List<String> plannedDdl(Shape shape) {
        return new TableKeeper(config, plain, catalog, true).plan(shape);
    }

    /**
     * Turns a change's value into what the column holds once it is written. The function throws a
     * RowProblem for a value that does not fit.
     */
    public UnaryOperator<@Nullable Object> storedValue(Db2Column column) {
        ValueConverter converter = new ValueConverter(column, config.timeZone(), () -> {});
        return value -> converter.convert(Values.normalize(value));
    }

    /** The sink's prepared branches. Those of a running job are among them. */
    public List<BranchId> inDoubt() {
        return new Coordinator(config, xa).inDoubt();
    }

    public void commit(BranchId branch) {
        new Coordinator(config, xa).commit(branch);
    }

    public void rollBack(BranchId branch) {
        new Coordinator(config, xa).rollBack(branch);
    }

    /**
     * Prepares a branch that holds a commit marker, finds it from a second connection, and rolls it
     * back there. It creates the marker table if the sink would.
     */
    public void checkXa() {
        try (Database first = Database.xa(config)) {
            Branches branches =
                    new Branches(
                            config,
                            first,
                            new Start(UUID.randomUUID(), Signal.NO_CHECKPOINT, Set.of()),
                            0);
            branches.useMarkers(catalog, new TableKeeper(config, plain, catalog, true));
            try {
                branches.enlist();
                branches.prepare(Signal.NO_CHECKPOINT)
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
