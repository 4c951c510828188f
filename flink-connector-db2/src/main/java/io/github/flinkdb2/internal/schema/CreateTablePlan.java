// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.TableOrganization;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans a new table within Db2's limits on the size of a key and of a row. */
final class CreateTablePlan {

    private final TableName name;
    private final List<NewColumn> columns = new ArrayList<>();
    private final List<NewColumn> key = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final TableOrganization organization;
    private final int largestPage;
    private final @Nullable String roomiestSpace;
    private @Nullable String tableSpace;

    CreateTablePlan(
            TableName name,
            List<Column> source,
            int[] keyPositions,
            TableOrganization organization,
            Map<String, Integer> pageSizes,
            SinkConfig config) {
        this.organization = organization;
        this.name = name;
        List<NewColumn> all =
                source.stream()
                        .map(column -> new NewColumn(name, column, config))
                        .collect(Collectors.toList());
        Arrays.stream(keyPositions).mapToObj(all::get).forEach(key::add);
        all.stream()
                .filter(column -> column.hasType() || key.contains(column))
                .forEach(columns::add);
        tableSpace = config.tableSpaceAmong(pageSizes.keySet()).orElse(null);
        Optional<Map.Entry<String, Integer>> largest =
                pageSizes.entrySet().stream().max(Map.Entry.comparingByValue());
        roomiestSpace =
                tableSpace != null ? tableSpace : largest.map(Map.Entry::getKey).orElse(null);
        largestPage =
                roomiestSpace == null
                        ? Db2Limits.SMALLEST_PAGE
                        : pageSizes.getOrDefault(roomiestSpace, Db2Limits.SMALLEST_PAGE);
        int page = tableSpace == null ? choosePage(pageSizes) : largestPage;
        fitKey(page);
        fitRow(Db2Limits.MAX_EXTENDED_ROW_BYTES, column -> true);
        if (organization == TableOrganization.ROW) {
            inlineLobs(Db2Limits.maxRowBytes(page));
        } else {
            columns.forEach(NewColumn::allowNulls);
        }
    }

    /**
     * Shares half of the row's free bytes among its LOBs. The other half is for later columns, as
     * an inline length cannot be lowered.
     */
    private void inlineLobs(int limit) {
        List<NewColumn> lobs =
                columns.stream().filter(NewColumn::isLob).collect(Collectors.toList());
        long used = rowBytes() <= limit ? rowBytes() : extendedRowBytes();
        long free = Math.min(limit - used, Db2Limits.MAX_EXTENDED_ROW_BYTES - rowBytes());
        for (NewColumn lob : lobs) {
            long room = lob.storedBytes() + free / 2 / lobs.size();
            lob.keepInline((int) (room - room % NewColumn.MIN_INLINE_BYTES));
        }
    }

    /** The bytes that stay in the page if Db2 moves out every string that it can. */
    private long extendedRowBytes() {
        long bytes = 0;
        for (NewColumn column : columns) {
            int most = column.type().isVarying() ? Db2Limits.MOVED_STRING_BYTES : Integer.MAX_VALUE;
            bytes += Math.min(column.storedBytes(), most) + 1;
        }
        return bytes;
    }

    /**
     * Returns the first page size that holds the key, or else the largest. Db2 picks a table space
     * by row width alone, so for a long key the statement must name one.
     */
    private int choosePage(Map<String, Integer> pageSizes) {
        int smallest =
                pageSizes.values().stream().min(Integer::compare).orElse(Db2Limits.SMALLEST_PAGE);
        for (Map.Entry<String, Integer> space : pageSizes.entrySet()) {
            if (keyBytes() <= Db2Limits.maxKeyBytes(space.getValue())
                    || space.getValue() == largestPage) {
                tableSpace = space.getValue() == smallest ? null : space.getKey();
                return space.getValue();
            }
        }
        return smallest;
    }

    private long keyBytes() {
        long bytes = 0;
        for (NewColumn column : key) {
            bytes += column.isAdjustable() ? column.type().length() + 4L : column.storedBytes();
        }
        return bytes;
    }

    /**
     * Narrows the key's strings to fit. Short ones keep their length, and the rest share the room.
     */
    private void fitKey(int pageBytes) {
        long needed = keyBytes();
        List<NewColumn> strings =
                key.stream()
                        .filter(NewColumn::isAdjustable)
                        .sorted(Comparator.comparingInt(column -> column.type().length()))
                        .collect(Collectors.toList());
        int limit = Db2Limits.maxKeyBytes(pageBytes);
        int room = limit;
        for (NewColumn column : key) {
            room -= column.isAdjustable() ? 0 : column.storedBytes();
        }
        List<String> narrowed = new ArrayList<>();
        for (int i = 0; i < strings.size(); i++) {
            NewColumn column = strings.get(i);
            int share = room / (strings.size() - i) - 4;
            if (column.type().length() > share) {
                column.setType(TypeMapping.string(column.type().units(), share));
                narrowed.add(column.name() + " " + column.type());
            }
            room -= column.storedBytes();
        }
        if (!narrowed.isEmpty()) {
            boolean known = strings.stream().allMatch(NewColumn::hasKnownLength);
            String size = known ? "needs " + needed + " bytes" : "has no known length";
            warnings.add(
                    String.format(
                            "The key of %s %s, and %s KB pages allow %s bytes. It is created as %s."
                                    + " A longer value is a bad row; larger pages allow more.",
                            name, size, pageBytes / 1024, limit, String.join(", ", narrowed)));
        }
    }

    /** Adapts the plan to a database without extended_row_sz. Returns whether the plan changed. */
    boolean fitRowIntoPage() {
        if (tableSpace != null && !tableSpace.equals(roomiestSpace)) {
            // The table space was chosen only to fit the key. Try the one with the largest pages.
            tableSpace = roomiestSpace;
            return true;
        }
        long before = rowBytes();
        columns.forEach(column -> column.keepInline(0));
        fitRow(Db2Limits.maxRowBytes(largestPage), column -> !column.hasKnownLength());
        return rowBytes() < before;
    }

    private void fitRow(int limit, Predicate<NewColumn> movable) {
        List<NewColumn> widestFirst =
                columns.stream()
                        .filter(column -> column.isAdjustable() && column.type().isVarying())
                        .filter(column -> !key.contains(column) && movable.test(column))
                        .sorted(Comparator.comparingInt(NewColumn::storedBytes))
                        .collect(Collectors.toList());
        Collections.reverse(widestFirst);
        for (NewColumn column : widestFirst) {
            if (rowBytes() > limit) {
                column.moveOutOfRow();
            }
        }
    }

    private long rowBytes() {
        return columns.stream().mapToLong(column -> column.storedBytes() + 1).sum();
    }

    String pageAdvice() {
        int bytes = (int) Math.min(rowBytes(), Integer.MAX_VALUE);
        Map.Entry<Integer, Integer> page = Db2Limits.PAGE_FOR_ROW_BYTES.ceilingEntry(bytes);
        String space =
                page == null ? "" : "a table space with " + page.getValue() + " KB pages, or ";
        return String.format(
                "Its rows take up to %s bytes, which needs %sextended_row_sz enabled.",
                rowBytes(), space);
    }

    boolean hasColumns() {
        return !columns.isEmpty();
    }

    List<String> warnings() {
        return warnings;
    }

    /** Returns statements that must run in one transaction. */
    List<SqlText> statements() {
        return DdlSql.createTable(
                name,
                columns.stream()
                        .map(column -> column.inNewTable(key.contains(column)))
                        .collect(Collectors.toList()),
                key.stream().map(NewColumn::name).collect(Collectors.toList()),
                organization,
                tableSpace);
    }
}
