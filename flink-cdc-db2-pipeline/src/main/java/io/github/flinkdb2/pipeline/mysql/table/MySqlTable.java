// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.table;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.schema.RowCopyColumns;
import io.github.flinkdb2.pipeline.config.Projection;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL table in one shape, as it is synced. A row is an array with a value for each column of
 * the definition. If the table has no key, a row that was read in a scan also has its copy number
 * at the end.
 */
@Internal
public final class MySqlTable {
    /** MySQL finds a row of a table without a key by this many of its values. */
    private static final int MAX_SEARCH_COLUMNS = 8;

    private final MySqlDefinition definition;
    private final Projection projection;
    private final int[] synced;
    private final int[] searched;
    private final boolean hasKey;
    private final Map<Integer, ColumnMapping> mappings = new HashMap<>();
    private final ColumnMapping[] syncedMappings;
    private final TableSchema schema;

    /** Throws a {@link BadInputException} if the table cannot be synced in this shape. */
    public MySqlTable(MySqlDefinition definition, TableSelection selection) {
        this.definition = definition;
        projection = selection.projectionOf(definition);
        List<MySqlColumn> all = definition.columns();
        synced =
                IntStream.range(0, all.size())
                        .filter(i -> selection.includes(id(), all.get(i).name()))
                        .filter(i -> projection.nameOf(all.get(i).name()).isPresent())
                        .toArray();
        Arrays.stream(synced).forEach(i -> mappings.put(i, new ColumnMapping(id(), all.get(i))));
        syncedMappings =
                Arrays.stream(synced).mapToObj(mappings::get).toArray(ColumnMapping[]::new);
        List<String> key = selection.keyOf(definition);
        hasKey = !key.isEmpty();
        searched =
                hasKey
                        ? definition.positionsOf(key)
                        : Arrays.stream(synced)
                                .filter(i -> !all.get(i).type().isLarge())
                                // A query cannot name a label that is not valid text.
                                .filter(i -> all.get(i).options().isEmpty())
                                .limit(MAX_SEARCH_COLUMNS)
                                .toArray();
        if (!isSynced(searched)) {
            throw new BadInputException(
                    String.format(
                            "The key of %s is %s, and the projection or the debezium.column options"
                                    + " leave a part of it out. Correct them.",
                            id(), key));
        }
        List<Column> columns = new ArrayList<>();
        for (ColumnMapping column : syncedMappings) {
            String name = column.source.name();
            columns.add(column.describe(key.contains(name)).withName(projected(name)));
        }
        key = key.stream().map(this::projected).collect(Collectors.toList());
        if (!hasKey) {
            columns.addAll(List.of(RowCopyColumns.HASH, RowCopyColumns.COPY));
            key = List.of(RowCopyColumns.HASH.getName(), RowCopyColumns.COPY.getName());
        }
        schema = TableSchema.of(id(), columns, key);
    }

    public TableId id() {
        return definition.id();
    }

    public MySqlDefinition definition() {
        return definition;
    }

    public TableSchema schema() {
        return schema;
    }

    /** The name that a column of MySQL has in the schema. */
    public String projected(String column) {
        return projection.nameOf(column).orElse(column);
    }

    public boolean hasKey() {
        return hasKey;
    }

    /** The positions of the columns that are not left out. They are the schema's first columns. */
    public int[] synced() {
        return synced;
    }

    public boolean isSynced(int[] positions) {
        return Arrays.stream(positions).allMatch(mappings::containsKey);
    }

    /** The positions of the columns whose values start each {@link #keyOf key}. */
    public int[] searched() {
        return searched;
    }

    public MySqlColumn column(int position) {
        return definition.columns().get(position);
    }

    /**
     * The index by which the table can be read in pages. ENUM and SET do not sort as they compare.
     */
    public Optional<MySqlIndex> pagingKey() {
        return definition
                .key()
                .filter(
                        index ->
                                !index.hasPrefix()
                                        && canPageBy(definition.positionsOf(index.columns)));
    }

    private boolean canPageBy(int[] positions) {
        return isSynced(positions)
                && Arrays.stream(positions).allMatch(i -> column(i).options().isEmpty());
    }

    /** Whether MySQL finds a key through an index. */
    public boolean isKeyIndexed() {
        return hasKey
                && definition
                        .key()
                        .filter(
                                index ->
                                        Arrays.equals(
                                                definition.positionsOf(index.columns), searched))
                        .isPresent();
    }

    /**
     * Differs between two shapes unless keys and page positions of the one are valid in the other.
     */
    public String keySignature() {
        Stream<String> key =
                Arrays.stream(hasKey ? searched : synced).mapToObj(i -> column(i).signature());
        return key.collect(Collectors.joining()) + pagingKey();
    }

    /** A warning for each column whose values Db2 cannot hold exactly, unless it is set to text. */
    public Map<MySqlColumn, String> losses(Predicate<String> setToText) {
        Map<MySqlColumn, String> losses = new LinkedHashMap<>();
        for (ColumnMapping column : syncedMappings) {
            column.loss()
                    .filter(loss -> !setToText.test(projected(column.source.name())))
                    .ifPresent(loss -> losses.put(column.source, loss));
        }
        return losses;
    }

    public boolean isComplete(@Nullable Object[] row) {
        for (int position : synced) {
            if (row[position] == Change.ABSENT) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns what identifies the row, or null if the row lacks a part of that. Without a key, that
     * is some values to search for, and then a hash of all.
     */
    public @Nullable MySqlValues keyOf(@Nullable Object[] row) {
        MySqlValues key = MySqlValues.pick(row, searched);
        if (hasKey || key == null) {
            return key;
        }
        MySqlValues all = MySqlValues.pick(row, synced);
        return all == null ? null : key.plus(all.digest());
    }

    /** Turns values of the schema's columns, as Db2 holds them, into those of the given columns. */
    public @Nullable MySqlValues fromDb2(@Nullable Object[] stored, int[] positions, ZoneId zone) {
        @Nullable Object[] row = emptyRow();
        for (int position : positions) {
            Object value = stored[Arrays.binarySearch(synced, position)];
            row[position] =
                    value == Change.ABSENT
                            ? value
                            : requireNonNull(mappings.get(position)).fromDb2(value, zone);
        }
        return MySqlValues.pick(row, positions);
    }

    /** The {@link #keyOf key} of a row of Db2, or null if no row of MySQL can have it. */
    public @Nullable MySqlValues keyFromDb2(@Nullable Object[] stored, ZoneId zone) {
        MySqlValues key = fromDb2(stored, searched, zone);
        if (hasKey) {
            return key;
        }
        Object hash = stored[synced.length];
        // The hash alone is enough to delete a row whose values MySQL cannot have.
        MySqlValues start = key == null ? new MySqlValues(new Object[searched.length]) : key;
        return hash instanceof byte[] ? start.plus(ByteBuffer.wrap((byte[]) hash)) : null;
    }

    public @Nullable Object[] emptyRow() {
        @Nullable Object[] row = new Object[definition.columns().size()];
        Arrays.fill(row, Change.ABSENT);
        return row;
    }

    public @Nullable Object[] withCopyNumber(@Nullable Object[] row, long copy) {
        @Nullable Object[] numbered = Arrays.copyOf(row, definition.columns().size() + 1);
        numbered[numbered.length - 1] = copy;
        return numbered;
    }

    /** The values of the schema's columns. An unreadable one is ABSENT, and adds a problem. */
    public @Nullable Object[] changeValues(@Nullable Object[] row, List<String> problems) {
        @Nullable Object[] values = new Object[schema.getColumns().size()];
        for (int i = 0; i < synced.length; i++) {
            Object value = row[synced[i]];
            values[i] = Change.ABSENT;
            try {
                values[i] = value == Change.ABSENT ? value : syncedMappings[i].toChangeValue(value);
            } catch (BadInputException e) {
                problems.add(String.valueOf(e.getMessage()));
            } catch (BadValueException e) {
                problems.add(String.valueOf(e.at(id(), column(synced[i]).name()).getMessage()));
            }
        }
        if (!hasKey) {
            MySqlValues all = MySqlValues.pick(row, synced);
            values[synced.length] = all == null ? Change.ABSENT : all.digest().array();
            values[synced.length + 1] = row[row.length - 1];
        }
        return values;
    }

    /** The event for a change. A bad old value is ignored, since this change may correct it. */
    public MySqlEvent change(
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            MySqlEvent.Origin origin) {
        List<String> problems = new ArrayList<>(0);
        @Nullable Object[] values = after == null ? null : changeValues(after, problems);
        if (values != null && !problems.isEmpty()) {
            return MySqlEvent.badRow(
                    schema, values, "Row " + keyText(values) + ": " + problems.get(0), origin);
        }
        return MySqlEvent.row(
                schema, before == null ? null : changeValues(before, problems), values, origin);
    }

    /** The event that deletes a key, or one copy of a row if the table has no key. */
    public MySqlEvent delete(MySqlValues key, long copy, MySqlEvent.Origin origin) {
        @Nullable Object[] row = emptyRow();
        for (int i = 0; hasKey && i < searched.length; i++) {
            row[searched[i]] = key.get(i);
        }
        @Nullable Object[] values = changeValues(withCopyNumber(row, copy), new ArrayList<>(0));
        if (!hasKey) {
            values[synced.length] = ((ByteBuffer) requireNonNull(key.get(searched.length))).array();
        }
        return MySqlEvent.row(schema, values, null, origin);
    }

    private List<String> keyText(@Nullable Object[] values) {
        List<String> key = new ArrayList<>();
        for (int position : searched) {
            Object value = values[Arrays.binarySearch(synced, position)];
            key.add(column(position).name() + "=" + StringUtils.arrayAwareToString(value));
        }
        return key;
    }
}
