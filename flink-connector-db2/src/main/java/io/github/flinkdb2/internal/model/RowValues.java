// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.StringValue;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The values in rows: null, {@link Change#ABSENT}, Boolean, Integer, Long, BigDecimal, Float,
 * Double, String, byte[], LocalDate, LocalTime, LocalDateTime and Instant.
 */
@Internal
public final class RowValues {
    // Checkpoints store these type tags, so they cannot change.
    private static final int NULL = 0;
    private static final int ABSENT = 1;
    private static final int BOOLEAN = 2;
    private static final int INTEGER = 3;
    private static final int LONG = 4;
    private static final int DECIMAL = 5;
    private static final int FLOAT = 6;
    private static final int DOUBLE = 7;
    private static final int STRING = 8;
    private static final int BYTES = 9;
    private static final int DATE = 10;
    private static final int TIME = 11;
    private static final int TIMESTAMP = 12;
    private static final int INSTANT = 13;

    private static final int MAX_SHOWN = 60;

    private RowValues() {}

    /** Converts a change's value to one of the types listed above. A byte array is copied. */
    public static @Nullable Object normalize(@Nullable Object value) {
        if (tagOf(value) >= 0) {
            return value instanceof byte[] ? ((byte[]) value).clone() : value;
        } else if (value instanceof Short || value instanceof Byte) {
            return ((Number) value).intValue();
        } else if (value instanceof BigInteger) {
            return new BigDecimal((BigInteger) value);
        } else if (value instanceof OffsetDateTime) {
            return ((OffsetDateTime) value).toInstant();
        } else if (value instanceof ZonedDateTime) {
            return ((ZonedDateTime) value).toInstant();
        }
        throw new BadRowException(
                "a "
                        + requireNonNull(value).getClass().getName()
                        + " cannot be written. Give a number, boolean, String, byte[] or java.time"
                        + " value.");
    }

    /** The columns that the newer values lack are taken from the older. */
    public static @Nullable Object[] overlay(@Nullable Object[] older, @Nullable Object[] newer) {
        @Nullable Object[] merged = newer;
        for (int i = 0; i < newer.length; i++) {
            if (newer[i] == Change.ABSENT && older[i] != Change.ABSENT) {
                merged = merged == newer ? newer.clone() : merged;
                merged[i] = older[i];
            }
        }
        return merged;
    }

    /** Formats a value for an error message, and truncates it if it is long. */
    public static String show(@Nullable Object value) {
        if (value instanceof byte[]) {
            byte[] bytes = (byte[]) value;
            int shown = Math.min(bytes.length, MAX_SHOWN / 2);
            return "x'"
                    + StringUtils.byteToHexString(bytes, 0, shown)
                    + (shown < bytes.length ? "...'" : "'");
        }
        String text = String.valueOf(value);
        String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return value instanceof String
                ? "'" + shown.replaceAll("[\\p{Cntrl}\\p{Cs}]", "?") + "'"
                : shown;
    }

    static long heapBytes(@Nullable Object value) {
        if (value == null) {
            return 0;
        } else if (value instanceof String) {
            return 40 + 2L * ((String) value).length();
        } else if (value instanceof Integer || value instanceof Long) {
            return 16;
        }
        return value instanceof byte[] ? 16 + ((byte[]) value).length : 48;
    }

    private static int tagOf(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        Class<?> type = value.getClass();
        if (type == String.class) {
            return STRING;
        } else if (type == Integer.class) {
            return INTEGER;
        } else if (type == Long.class) {
            return LONG;
        } else if (type == BigDecimal.class) {
            return DECIMAL;
        } else if (type == Double.class) {
            return DOUBLE;
        } else if (type == Boolean.class) {
            return BOOLEAN;
        } else if (type == LocalDateTime.class) {
            return TIMESTAMP;
        } else if (type == LocalDate.class) {
            return DATE;
        } else if (type == Instant.class) {
            return INSTANT;
        } else if (type == Float.class) {
            return FLOAT;
        } else if (type == byte[].class) {
            return BYTES;
        } else if (type == LocalTime.class) {
            return TIME;
        }
        return value == Change.ABSENT ? ABSENT : -1;
    }

    static void write(@Nullable Object value, DataOutput out) throws IOException {
        int tag = tagOf(value);
        out.writeByte(tag);
        if (value == null || tag == ABSENT) {
            return;
        }
        switch (tag) {
            case BOOLEAN:
                out.writeBoolean((Boolean) value);
                break;
            case INTEGER:
                out.writeInt((Integer) value);
                break;
            case LONG:
                out.writeLong((Long) value);
                break;
            case DECIMAL:
                writeBytes(((BigDecimal) value).unscaledValue().toByteArray(), out);
                out.writeInt(((BigDecimal) value).scale());
                break;
            case FLOAT:
                out.writeFloat((Float) value);
                break;
            case DOUBLE:
                out.writeDouble((Double) value);
                break;
            case STRING:
                StringValue.writeString((String) value, out);
                break;
            case BYTES:
                writeBytes((byte[]) value, out);
                break;
            case DATE:
                out.writeLong(((LocalDate) value).toEpochDay());
                break;
            case TIME:
                out.writeLong(((LocalTime) value).toNanoOfDay());
                break;
            case TIMESTAMP:
                out.writeLong(((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC));
                out.writeInt(((LocalDateTime) value).getNano());
                break;
            case INSTANT:
                out.writeLong(((Instant) value).getEpochSecond());
                out.writeInt(((Instant) value).getNano());
                break;
            default:
                throw new IOException("Not a normalized value: " + value.getClass());
        }
    }

    static @Nullable Object read(DataInput in) throws IOException {
        int tag = in.readByte();
        switch (tag) {
            case NULL:
                return null;
            case ABSENT:
                return Change.ABSENT;
            case BOOLEAN:
                return in.readBoolean();
            case INTEGER:
                return in.readInt();
            case LONG:
                return in.readLong();
            case DECIMAL:
                return new BigDecimal(new BigInteger(readBytes(in)), in.readInt());
            case FLOAT:
                return in.readFloat();
            case DOUBLE:
                return in.readDouble();
            case STRING:
                return StringValue.readString(in);
            case BYTES:
                return readBytes(in);
            case DATE:
                return LocalDate.ofEpochDay(in.readLong());
            case TIME:
                return LocalTime.ofNanoOfDay(in.readLong());
            case TIMESTAMP:
                return LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC);
            case INSTANT:
                return Instant.ofEpochSecond(in.readLong(), in.readInt());
            default:
                throw new IOException("Unknown value tag " + tag);
        }
    }

    private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
