// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Column;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The limits that a page size sets on rows and keys. */
@Internal
public final class TableLimits {

    public static final int DEFAULT_PAGE_SIZE = 4096;

    private static final Map<Integer, Integer> ROW_BYTES =
            Map.of(4096, 4005, 8192, 8101, 16384, 16293, 32768, 32677);
    private static final int EXTENDED_ROW_BYTES = 1_048_319;

    /** The bytes that a string takes in the row when its value is stored outside the row. */
    private static final int OUT_OF_ROW_BYTES = 28;

    private static final int MAX_KEY_COLUMNS = 64;

    private volatile List<Integer> pageSizes = List.of(DEFAULT_PAGE_SIZE);
    private volatile boolean extendedRows = true;

    static String tableSpace(int pageSize) {
        return pageSize == DEFAULT_PAGE_SIZE ? "USERSPACE1" : "USERSPACE" + pageSize / 1024 + "K";
    }

    List<Integer> pageSizes() {
        return pageSizes;
    }

    void setPageSizes(int... bytes) {
        List<Integer> sizes =
                Arrays.stream(bytes).sorted().distinct().boxed().collect(Collectors.toList());
        if (sizes.isEmpty() || !ROW_BYTES.keySet().containsAll(sizes)) {
            throw new IllegalArgumentException(
                    "Give one or more of the page sizes 4096, 8192, 16384 and 32768, not " + sizes);
        }
        pageSizes = sizes;
    }

    public void setExtendedRows(boolean enabled) {
        extendedRows = enabled;
    }

    public int pageSizeOf(String tableSpace) throws SQLException {
        return pageSizes.stream()
                .filter(size -> tableSpace(size).equals(tableSpace))
                .findFirst()
                .orElseThrow(() -> SqlCode.UNDEFINED_NAME.error(tableSpace));
    }

    /** Chooses the smallest page that holds the row, ignoring the key, or else the largest. */
    public int choosePageSize(TableDefinition table) throws SQLException {
        int largest = pageSizes.get(pageSizes.size() - 1);
        for (int size : pageSizes) {
            if (rowBytes(table, false) <= maxRowBytes(size)
                    && table.columns.size() <= maxColumns(size)) {
                return size;
            }
        }
        if (!rowFits(table, largest) && rowFits(table, 32768)) {
            throw SqlCode.NO_TABLE_SPACE.error(
                    "no table space has pages that hold a row of " + table.name);
        }
        return largest;
    }

    public void check(TableDefinition table) throws SQLException {
        if (table.columns.size() > maxColumns(table.pageSize)) {
            throw SqlCode.TOO_MANY_COLUMNS.error(table.name.toString());
        }
        if (!rowFits(table, table.pageSize)) {
            String sizes = rowBytes(table, false) + ";" + maxRowBytes(table.pageSize);
            throw SqlCode.ROW_TOO_WIDE.error(sizes + ";" + tableSpace(table.pageSize));
        }
        for (Index index : table.indexes) {
            checkKey(table, index);
        }
    }

    private static void checkKey(TableDefinition table, Index index) throws SQLException {
        long bytes = 0;
        for (String name : index.columns) {
            Column column = table.column(name);
            if (column.type.kind.isLob()) {
                throw SqlCode.LOB_IN_KEY.error(name);
            }
            int overhead = (column.type.kind.isVarying() ? 2 : 0) + (column.nullable ? 1 : 0);
            bytes += column.type.bytes() + overhead;
        }
        if (bytes > table.pageSize / 4 || index.columns.size() > MAX_KEY_COLUMNS) {
            throw SqlCode.KEY_TOO_LONG.error(
                    index.columns + ";" + bytes + ";" + table.pageSize / 4);
        }
    }

    private boolean rowFits(TableDefinition table, int pageSize) {
        return rowBytes(table, extendedRows) <= maxRowBytes(pageSize)
                && rowBytes(table, false) <= EXTENDED_ROW_BYTES;
    }

    private static long rowBytes(TableDefinition table, boolean stringsOutOfRow) {
        long total = 0;
        for (Column column : table.columns.values()) {
            long bytes = column.type.bytesInRow();
            boolean outOfRow = stringsOutOfRow && column.type.kind.isVarying();
            total += outOfRow ? Math.min(bytes, OUT_OF_ROW_BYTES) : bytes;
            total += column.nullable ? 1 : 0;
        }
        return total;
    }

    private static int maxRowBytes(int pageSize) {
        return requireNonNull(ROW_BYTES.get(pageSize));
    }

    private static int maxColumns(int pageSize) {
        return pageSize == DEFAULT_PAGE_SIZE ? 500 : 1012;
    }
}
