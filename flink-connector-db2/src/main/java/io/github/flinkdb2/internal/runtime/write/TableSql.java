// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the SQL for a table. Values are markers and names are quoted, without exception. */
final class TableSql {
    private static final Logger LOG = LoggerFactory.getLogger(TableSql.class);

    final int versionColumn;

    private final TableTarget target;
    private final Db2Table table;
    private final List<Integer> key;
    private final int deletedColumn;
    private final boolean skipUnchanged;
    private final Set<Integer> bookkeeping = new HashSet<>();

    TableSql(TableTarget target, SinkConfig config) {
        this.target = target;
        this.table = target.table;
        this.key = Arrays.stream(target.key).boxed().collect(Collectors.toList());
        this.versionColumn = positionOf(Db2SinkOptions.VERSION_COLUMN, config);
        this.deletedColumn =
                table.positionsOf(
                                List.of(
                                        config.cased(
                                                config.get(Db2SinkOptions.SOFT_DELETE_COLUMN))))[0];
        this.skipUnchanged = config.get(Db2SinkOptions.SKIP_UNCHANGED);
        bookkeeping.add(positionOf(Db2SinkOptions.OPERATION_COLUMN, config));
        bookkeeping.add(positionOf(Db2SinkOptions.SOURCE_TIME_COLUMN, config));
        if (versionColumn < 0 && !key.isEmpty()) {
            config.find(Db2SinkOptions.VERSION_COLUMN)
                    .ifPresent(
                            name ->
                                    LOG.warn(
                                            "{} has no version column {}, so every change of it"
                                                    + " applies.",
                                            table.name(),
                                            name));
        }
    }

    private int positionOf(ConfigOption<String> option, SinkConfig config) {
        return config.find(option)
                .map(name -> table.positionsOf(List.of(config.cased(name)))[0])
                .orElse(-1);
    }

    WriteStatement statement(RoutedRow.Op op, BitSet present) {
        List<Integer> all = present.stream().boxed().collect(Collectors.toList());
        List<Integer> data =
                all.stream().filter(column -> !key.contains(column)).collect(Collectors.toList());
        boolean versioned = data.contains(versionColumn);
        switch (op) {
            case INSERT:
                if (all.isEmpty()) {
                    throw new BadRowException(
                            "the change has no value for any column of the table. Check the column"
                                    + " names.");
                }
                return statement(
                        op,
                        "INSERT INTO "
                                + table.name().sql()
                                + " ("
                                + join(all, ", ", Db2Column::sql)
                                + ") VALUES ("
                                + join(all, ", ", column -> "?")
                                + ")",
                        all,
                        null);
            case DELETE:
                return byKey(
                        op,
                        "DELETE FROM " + table.name().sql(),
                        List.of(),
                        versioned ? "<=" : "",
                        null);
            case SOFT_DELETE:
                if (!data.contains(deletedColumn)) {
                    throw new BadInputException(
                            "The table "
                                    + table.name()
                                    + " has no column to mark a soft delete in. Add the one that"
                                    + " sink.soft-delete-column names.");
                }
                return update(op, data, versioned ? "<=" : "", null);
            case TRUNCATE:
                // TRUNCATE could be neither part of a branch nor rolled back.
                return statement(op, "DELETE FROM " + table.name().sql(), List.of(), null);
            default:
                // Db2 may refuse a MERGE whose INSERT lacks a required column, even for a row that
                // exists.
                Optional<Db2Column> lacked =
                        IntStream.range(0, table.columns().size())
                                .filter(column -> !present.get(column))
                                .mapToObj(table.columns()::get)
                                .filter(Db2Column::isRequired)
                                .findFirst();
                if (lacked.isEmpty()) {
                    return merge(all, data, versioned);
                }
                return versioned
                        ? updateIfNewer(data, lacked.get().name())
                        : update(op, data.isEmpty() ? key : data, "", lacked.get().name());
        }
    }

    /** The version is tested in SET, so that a count of 0 still means that the row is missing. */
    private WriteStatement updateIfNewer(List<Integer> data, String lacked) {
        String version = table.columns().get(versionColumn).sql();
        List<Integer> markers = new ArrayList<>();
        data.forEach(column -> markers.addAll(List.of(versionColumn, column)));
        String assignments =
                join(
                        data,
                        ", ",
                        column ->
                                column.sql()
                                        + " = CASE WHEN "
                                        + version
                                        + " IS NULL OR "
                                        + version
                                        + " < ? THEN CAST(? AS "
                                        + column.type()
                                        + ") ELSE "
                                        + column.sql()
                                        + " END");
        return byKey(
                RoutedRow.Op.UPSERT,
                "UPDATE " + table.name().sql() + " SET " + assignments,
                markers,
                "",
                lacked);
    }

    private WriteStatement merge(List<Integer> all, List<Integer> data, boolean versioned) {
        StringBuilder sql =
                new StringBuilder("MERGE INTO ")
                        .append(table.name().sql())
                        .append(" AS T USING (VALUES (")
                        .append(join(all, ", ", column -> "CAST(? AS " + column.type() + ")"))
                        .append(")) AS S (")
                        .append(join(all, ", ", Db2Column::sql))
                        .append(") ON ")
                        .append(
                                join(
                                        key,
                                        " AND ",
                                        column -> "T." + column.sql() + " = S." + column.sql()));
        if (!data.isEmpty()) {
            sql.append(" WHEN MATCHED");
            if (versioned) {
                String version = table.columns().get(versionColumn).sql();
                sql.append(" AND (T.")
                        .append(version)
                        .append(" IS NULL OR T.")
                        .append(version)
                        .append(" < S.")
                        .append(version)
                        .append(")");
            }
            sql.append(changedGuard(data))
                    .append(" THEN UPDATE SET ")
                    .append(join(data, ", ", column -> column.sql() + " = S." + column.sql()));
        }
        sql.append(" WHEN NOT MATCHED THEN INSERT (")
                .append(join(all, ", ", Db2Column::sql))
                .append(") VALUES (")
                .append(join(all, ", ", column -> "S." + column.sql()))
                .append(")");
        return statement(RoutedRow.Op.UPSERT, sql.toString(), all, null);
    }

    /** Db2 cannot compare LOBs or XML, so a row that has one always counts as changed. */
    private String changedGuard(List<Integer> data) {
        List<Integer> compared =
                data.stream()
                        .filter(column -> !bookkeeping.contains(column))
                        .collect(Collectors.toList());
        if (!skipUnchanged
                || compared.isEmpty()
                || compared.stream()
                        .anyMatch(column -> table.columns().get(column).type().isLarge())) {
            return "";
        }
        // Strings that differ only in trailing blanks compare as equal.
        return " AND ("
                + join(
                        compared,
                        " OR ",
                        column ->
                                "T."
                                        + column.sql()
                                        + " IS DISTINCT FROM S."
                                        + column.sql()
                                        + (column.type().isVarying()
                                                ? " OR LENGTH(T."
                                                        + column.sql()
                                                        + ") <> LENGTH(S."
                                                        + column.sql()
                                                        + ")"
                                                : ""))
                + ")";
    }

    private WriteStatement update(
            RoutedRow.Op op, List<Integer> columns, String versionTest, @Nullable String lacked) {
        return byKey(
                op,
                "UPDATE "
                        + table.name().sql()
                        + " SET "
                        + join(columns, ", ", column -> column.sql() + " = ?"),
                columns,
                versionTest,
                lacked);
    }

    private WriteStatement byKey(
            RoutedRow.Op op,
            String start,
            List<Integer> markersInStart,
            String versionTest,
            @Nullable String lacked) {
        List<Integer> markers = new ArrayList<>(markersInStart);
        markers.addAll(key);
        String sql = start + " WHERE " + join(key, " AND ", column -> column.sql() + " = ?");
        if (!versionTest.isEmpty()) {
            String version = table.columns().get(versionColumn).sql();
            sql += " AND (" + version + " IS NULL OR " + version + " " + versionTest + " ?)";
            markers.add(versionColumn);
        }
        return statement(op, sql, markers, lacked);
    }

    private WriteStatement statement(
            RoutedRow.Op op, String sql, List<Integer> markers, @Nullable String lacked) {
        return new WriteStatement(
                target,
                op,
                sql,
                markers.stream().mapToInt(Integer::intValue).toArray(),
                markers.stream()
                        .mapToInt(column -> table.columns().get(column).type().jdbcType())
                        .toArray(),
                lacked);
    }

    private String join(List<Integer> columns, String separator, Function<Db2Column, String> text) {
        return columns.stream()
                .map(table.columns()::get)
                .map(text)
                .collect(Collectors.joining(separator));
    }
}
