// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/** The limits of Db2 and of IBM's driver. */
@Internal
public final class Db2Limits {
    public static final int MAX_NAME_BYTES = 128;

    /** The most columns that any release of Db2 allows in a table. */
    public static final int MAX_COLUMNS = 2048;

    public static final int MAX_DECIMAL_PRECISION = 31;
    public static final int MAX_VARCHAR_BYTES = 32_672;

    /** Old releases of Db2 cannot log a larger LOB. */
    public static final int MAX_LOGGED_LOB_BYTES = 1 << 30;

    public static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
    public static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
    public static final int SMALLEST_PAGE = 4096;

    /** The row limit with extended_row_sz, which is on by default. */
    public static final int MAX_EXTENDED_ROW_BYTES = 1_048_319;

    /** Maps the widest row without extended_row_sz to the page size in KB that it needs. */
    public static final NavigableMap<Integer, Integer> PAGE_FOR_ROW_BYTES =
            Collections.unmodifiableNavigableMap(
                    new TreeMap<>(Map.of(4005, 4, 8101, 8, 16_293, 16, 32_677, 32)));

    /** The bytes that a string leaves in an extended row, once Db2 has moved its value out. */
    public static final int MOVED_STRING_BYTES = 28;

    public static final int MAX_LOCK_TIMEOUT_SECONDS = 32_767;

    /** IBM's driver runs out of handles at about 1,344 open statements. */
    public static final int MAX_OPEN_STATEMENTS = 1_000;

    /** Limits the driver's copy of a batch, and stays below the 32K rows that broke old drivers. */
    public static final int MAX_BATCH_ROWS = 10_000;

    /** Db2 allows 32,767. This many also keep the text within its 2 MB. */
    public static final int MAX_MARKERS = 30_000;

    static final int MAX_DEFAULT_BYTES = 250;

    /** The highest TIME. It travels as this text, because no LocalTime holds it. */
    public static final String END_OF_DAY = "24:00:00";

    private Db2Limits() {}

    public static int maxRowBytes(int pageBytes) {
        return PAGE_FOR_ROW_BYTES.entrySet().stream()
                .filter(page -> page.getValue() * 1024 <= pageBytes)
                .mapToInt(Map.Entry::getKey)
                .max()
                .orElse(0);
    }

    public static int maxKeyBytes(int pageBytes) {
        return pageBytes / 4;
    }

    public static int maxDecfloatExponent(int precision) {
        return precision == 16 ? 384 : 6144;
    }

    /** Rounds a timeout up, since Db2 takes 0 seconds as "never wait" or "wait for ever". */
    public static int wholeSeconds(Duration time) {
        return (int) Math.min(time.plusNanos(999_999_999).getSeconds(), Integer.MAX_VALUE);
    }
}
