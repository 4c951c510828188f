// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkState;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeChecks;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Reads a field as it was sent. Flink CDC's sources declare a column's type by the database's
 * catalog, but encode its values by Debezium's schema, and the two do not always agree.
 *
 * <p>A record has a slot of eight bytes for each field. The slot holds a small value itself, or
 * else the offset and the size of a larger one. A string of up to seven bytes sets the top bit.
 */
final class SentFields {
    private static final int DECIMAL_BYTES = 16;

    /** Milliseconds stay below this. Eight bytes of text, taken for a number, do not. */
    private static final long MAX_MILLIS = 1L << 56;

    private static final Pattern LONG_NUMBER = Pattern.compile("[-.0-9]{8,}");

    private SentFields() {}

    /** The getter throws a RuntimeException if the field holds nothing that it can read. */
    static RecordData.FieldGetter getterOf(DataType type, int position) {
        RecordData.FieldGetter declared = RecordData.createFieldGetter(type.notNull(), position);
        return record -> {
            // Flink CDC puts nulls into NOT NULL fields too.
            if (record.isNullAt(position)) {
                return null;
            }
            Object other =
                    record instanceof BinaryRecordData
                            ? ofAnotherType(type, (BinaryRecordData) record, position)
                            : null;
            return other != null ? other : requireNonNull(declared.getFieldOrNull(record));
        };
    }

    /** Returns null if the field has its declared type. */
    private static @Nullable Object ofAnotherType(
            DataType type, BinaryRecordData record, int position) {
        long slot = record.getLong(position);
        switch (type.getTypeRoot()) {
            case DOUBLE:
                // MySQL's FLOAT(p). As a double, these bits would be too small for Db2 to hold.
                boolean isFloat = slot >>> Integer.SIZE == 0 && slot >>> 23 != 0;
                return isFloat ? (Object) record.getFloat(position) : null;
            case ARRAY:
                // MySQL's SET.
                checkBytes(record, slot);
                return isArray(record.getBinary(position)) ? null : record.getString(position);
            case TIMESTAMP_WITH_TIME_ZONE:
                return slot < 0 ? null : instantOf(record, position);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                checkWithin(record, slot, Long.BYTES);
                return null;
            case DECIMAL:
                checkDecimal(type, record, position);
                return null;
            default:
                if (type.is(DataTypeFamily.CHARACTER_STRING)
                        || type.is(DataTypeFamily.BINARY_STRING)
                        || type.is(DataTypeFamily.CONSTRUCTED)) {
                    checkBytes(record, slot);
                }
                return null;
        }
    }

    /** An array starts with its length. Text in that place would give a length that cannot fit. */
    private static boolean isArray(byte[] bytes) {
        if (bytes.length < Long.BYTES) {
            return false;
        }
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt();
        return length >= 0 && length < bytes.length;
    }

    /** PostgreSQL's timestamptz comes as an instant, where the declared type would be text. */
    private static @Nullable LocalZonedTimestampData instantOf(
            BinaryRecordData record, int position) {
        checkWithin(record, record.getLong(position), Long.BYTES);
        LocalZonedTimestampData instant = record.getLocalZonedTimestampData(position, 9);
        long millis = instant.getEpochMillisecond();
        return -MAX_MILLIS < millis && millis < MAX_MILLIS ? instant : null;
    }

    /**
     * PostgreSQL's numeric is declared as DECIMAL(38, 0) if it has no precision or a higher one. It
     * then comes as digits without their scale, or as text.
     */
    private static void checkDecimal(DataType type, BinaryRecordData record, int position) {
        if (DecimalData.isCompact(DataTypeChecks.getPrecision(type))) {
            return;
        }
        long slot = record.getLong(position);
        checkWithin(record, slot, DECIMAL_BYTES);
        checkState((int) slot > 0 && (int) slot <= DECIMAL_BYTES, "Not the size of a decimal.");
        if (mayBeAnyNumeric(type)) {
            String text = new String(record.getBinary(position), StandardCharsets.ISO_8859_1);
            checkState(!LONG_NUMBER.matcher(text).matches(), "Text in place of a decimal.");
        }
    }

    static boolean mayBeAnyNumeric(DataType type) {
        return type.is(DataTypeRoot.DECIMAL)
                && DataTypeChecks.getPrecision(type) == 38
                && DataTypeChecks.getScale(type) == 0;
    }

    private static void checkBytes(BinaryRecordData record, long slot) {
        if (slot < 0) {
            checkState((slot >>> 56 & 0x7F) < Long.BYTES, "Not the size of a short string.");
        } else {
            checkWithin(record, slot, (int) slot);
        }
    }

    /** Flink CDC's getters would read other fields' bytes, or allocate by a size that is none. */
    private static void checkWithin(BinaryRecordData record, long slot, int size) {
        long offset = slot >> Integer.SIZE;
        checkState(
                offset >= record.getFixedLengthPartSize()
                        && size >= 0
                        && offset + size <= record.getSizeInBytes(),
                "The field points outside of its record.");
    }
}
