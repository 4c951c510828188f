// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table as it was read from the catalog. A pending row has one value for each of its columns. */
final class TableTarget extends WriteTarget {
    private static final Logger LOG = LoggerFactory.getLogger(TableTarget.class);

    /** Partial rows need a statement for each set of columns, so the cache must be bounded. */
    private static final int MAX_CACHED_STATEMENTS = 256;

    /** A long column is seldom full, so an unseen value is taken to be no larger than this. */
    private static final int MAX_UNSEEN_VALUE_BYTES = 1024;

    final Db2Table table;

    /** The position of {@code sink.version-column}, or -1. */
    final int versionColumn;

    private final boolean toleratesBadRows;
    private final int deletedColumn;
    private final int[] timeColumns;
    private final RowSql rowSql;
    private final Map<Map.Entry<RoutedRow.Op, BitSet>, WriteStatement> statements = new HashMap<>();
    private final @Nullable WriteStatement[] latest =
            new WriteStatement[RoutedRow.Op.values().length];
    private final boolean[][] latestPresent;

    TableTarget(
            Db2Table table,
            Placement placement,
            int[] key,
            SinkConfig config,
            WriterMetrics metrics) {
        super(table.name().toString(), allowedBy(config, placement), key, metrics);
        this.table = table;
        this.toleratesBadRows = config.get(Db2SinkOptions.BAD_ROWS) != BadRowPolicy.FAIL;
        this.latestPresent = new boolean[latest.length][table.columns().size()];

        this.timeColumns =
                IntStream.range(0, table.columns().size())
                        .filter(i -> table.columns().get(i).type().kind() == Db2Type.Kind.TIME)
                        .toArray();
        Optional<String> version = config.find(Db2SinkOptions.VERSION_COLUMN);
        this.versionColumn = positionOf(version, config);
        if (version.isPresent() && versionColumn < 0 && key.length > 0) {
            LOG.warn(
                    "{} has no version column {}, so every change of it applies.",
                    name,
                    version.get());
        }
        this.deletedColumn =
                positionOf(Optional.of(config.get(Db2SinkOptions.SOFT_DELETE_COLUMN)), config);

        // These two differ with every change, so they do not make a row count as changed.
        int operation = positionOf(config.find(Db2SinkOptions.OPERATION_COLUMN), config);
        int time = positionOf(config.find(Db2SinkOptions.SOURCE_TIME_COLUMN), config);
        boolean skipUnchanged = config.get(Db2SinkOptions.SKIP_UNCHANGED);
        IntPredicate compared = column -> skipUnchanged && column != operation && column != time;
        this.rowSql = new RowSql(table, key, versionColumn, compared);
    }

    private int positionOf(Optional<String> column, SinkConfig config) {
        return column.map(given -> table.positionsOf(List.of(config.cased(given)))[0]).orElse(-1);
    }

    /** A shape that the gate restored may have been planned when the options allowed more. */
    private static Placement allowedBy(SinkConfig config, Placement planned) {
        return planned.order() == Placement.Order.FOLDED && !config.mayDeduplicate()
                ? new Placement(planned.scope(), Placement.Order.PER_KEY)
                : planned;
    }

    /** The I/O thread also calls this, when it writes the changes of a refused row one by one. */
    @Override
    synchronized WriteStatement statementFor(RoutedRow.Op op, @Nullable Object[] values) {
        for (int column : timeColumns) {
            if (Db2Limits.END_OF_DAY.equals(values[column])) {
                return lookUp(op, values);
            }
        }
        boolean[] present = latestPresent[op.ordinal()];
        WriteStatement statement = latest[op.ordinal()];
        for (int i = 0; i < values.length; i++) {
            if (present[i] == (values[i] == Change.ABSENT)) {
                present[i] = !present[i];
                statement = null;
            }
        }
        if (statement == null) {
            // If sqlFor throws, the next row must not get the statement for other columns.
            latest[op.ordinal()] = null;
            statement = lookUp(op, values);
            latest[op.ordinal()] = statement;
        }
        return statement;
    }

    private WriteStatement lookUp(RoutedRow.Op op, @Nullable Object[] values) {
        // One bit for each column that has a value, then one for each that has 24:00:00.
        BitSet form = new BitSet();
        IntStream.range(0, values.length)
                .filter(i -> values[i] != Change.ABSENT)
                .forEach(form::set);
        for (int column : timeColumns) {
            form.set(values.length + column, Db2Limits.END_OF_DAY.equals(values[column]));
        }
        if (statements.size() >= MAX_CACHED_STATEMENTS) {
            statements.clear();
        }
        return statements.computeIfAbsent(Map.entry(op, form), missing -> newStatement(op, form));
    }

    private WriteStatement newStatement(RoutedRow.Op op, BitSet form) {
        int width = table.columns().size();
        List<Integer> present = form.get(0, width).stream().boxed().collect(Collectors.toList());
        RowSql sql =
                rowSql.withEndOfDayIn(
                        form.get(width, 2 * width).stream()
                                .mapToObj(this::columnName)
                                .collect(Collectors.toSet()));
        return new WriteStatement(this, op, sqlFor(op, present, sql), sql);
    }

    private RowStatement sqlFor(RoutedRow.Op op, List<Integer> present, RowSql sql) {
        switch (op) {
            case INSERT:
                if (present.isEmpty()) {
                    throw new BadRowException(
                            "the change has no value for any column of the table. Check the column"
                                    + " names.");
                }
                return sql.insert(present);
            case DELETE:
                return sql.delete(present);
            case SOFT_DELETE:
                if (!present.contains(deletedColumn)
                        || Arrays.stream(key).anyMatch(column -> column == deletedColumn)) {
                    throw new BadInputException(
                            "The table "
                                    + name
                                    + " has no column to mark a soft delete in. Add the one that"
                                    + " sink.soft-delete-column names.");
                }
                return sql.softDelete(present);
            case TRUNCATE:
                return sql.deleteAll();
            default:
                return sql.upsert(present);
        }
    }

    /** Whether Db2 refuses to insert a key twice. */
    boolean hasUniqueKey() {
        return table.uniqueIndexes()
                .contains(
                        Arrays.stream(key).mapToObj(this::columnName).collect(Collectors.toSet()));
    }

    @Override
    boolean appendsInAnyOrder() {
        return placement.scope() == Placement.Scope.NONE
                && table.columns().stream().noneMatch(Db2Column::isIdentity);
    }

    @Override
    boolean toleratesBadRows() {
        return toleratesBadRows;
    }

    @Override
    long oldRowBytes(PendingRow change) {
        long bytes = 0;
        for (int i = 0; change.op != RoutedRow.Op.INSERT && i < change.values.length; i++) {
            if (change.values[i] == Change.ABSENT) {
                int declared = table.columns().get(i).type().storedBytes();
                bytes += Math.min(declared, MAX_UNSEEN_VALUE_BYTES);
            }
        }
        return bytes;
    }

    @Override
    String columnName(int position) {
        return table.columns().get(position).name();
    }

    @Override
    boolean replacesWholeRow(@Nullable Object[] values) {
        for (Object value : values) {
            if (value == Change.ABSENT) {
                return false;
            }
        }
        return true;
    }
}
