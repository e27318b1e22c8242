package dev.weir.parquet;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * How the values of one Parquet column read as text.
 *
 * @param bare whether they are numbers or booleans, which JSON does not quote
 */
record Scalar(Text text, boolean bare) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    @FunctionalInterface
    interface Text {
        String read(Group parent, int index);
    }

    @FunctionalInterface
    private interface Whole {
        long read(Group parent, int index);
    }

    static Scalar of(PrimitiveType type, int field) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> bare((group, i) -> Boolean.toString(group.getBoolean(field, i)));
            case FLOAT -> bare((group, i) -> NumberOutput.toString(group.getFloat(field, i), true));
            case DOUBLE -> bare((group, i) -> NumberOutput.toString(group.getDouble(field, i), true));
            case INT32 -> ofWhole(type, (group, i) -> group.getInteger(field, i));
            case INT64 -> ofWhole(type, (group, i) -> group.getLong(field, i));
            case INT96 -> quoted((group, i) -> julianTime(group.getInt96(field, i)));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> {
                if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
                    yield bare((group, i) ->
                            digits(new BigInteger(group.getBinary(field, i).getBytes()), decimal.getScale()));
                } else if (logical instanceof UUIDLogicalTypeAnnotation) {
                    yield quoted((group, i) -> uuid(group.getBinary(field, i)));
                } else if (logical instanceof Float16LogicalTypeAnnotation) {
                    yield bare((group, i) -> type.stringifier().stringify(group.getBinary(field, i)));
                }
                yield quoted((group, i) -> textOrHex(group.getBinary(field, i)));
            }
        };
    }

    void write(Group parent, int index, JsonGenerator json) throws IOException {
        String value = text.read(parent, index);
        if (bare && !value.equals("NaN") && !value.endsWith("Infinity")) {
            json.writeRawValue(value);
        } else {
            json.writeString(value);
        }
    }

    private static Scalar ofWhole(PrimitiveType type, Whole whole) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return bare((group, i) -> digits(BigInteger.valueOf(whole.read(group, i)), decimal.getScale()));
        } else if (logical instanceof DateLogicalTypeAnnotation) {
            return quoted(
                    (group, i) -> LocalDate.ofEpochDay(whole.read(group, i)).toString());
        } else if (logical instanceof TimeLogicalTypeAnnotation time) {
            ChronoUnit unit = unit(time.getUnit());
            return quoted((group, i) -> DateTimeFormatter.ISO_LOCAL_TIME.format(
                    LocalTime.MIDNIGHT.plus(Duration.of(whole.read(group, i), unit))));
        } else if (logical instanceof TimestampLogicalTypeAnnotation time) {
            ChronoUnit unit = unit(time.getUnit());
            return quoted(
                    (group, i) -> timestamp(Instant.EPOCH.plus(whole.read(group, i), unit), time.isAdjustedToUTC()));
        } else if (logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            long mask = type.getPrimitiveTypeName() == PrimitiveTypeName.INT32 ? 0xFFFF_FFFFL : -1;
            return bare((group, i) -> Long.toUnsignedString(whole.read(group, i) & mask));
        }
        return bare((group, i) -> Long.toString(whole.read(group, i)));
    }

    private static Scalar bare(Text text) {
        return new Scalar(text, true);
    }

    private static Scalar quoted(Text text) {
        return new Scalar(text, false);
    }

    private static ChronoUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> ChronoUnit.MILLIS;
            case MICROS -> ChronoUnit.MICROS;
            case NANOS -> ChronoUnit.NANOS;
        };
    }

    /** Without the zeros that pad it to the column's scale: two factors of scale 18 would leave a product no room. */
    private static String digits(BigInteger unscaled, int scale) {
        String padded = new BigDecimal(unscaled, scale).toPlainString();
        int end = padded.length();
        while (scale > 0 && padded.charAt(end - 1) == '0') {
            end--;
        }
        return padded.substring(0, padded.charAt(end - 1) == '.' ? end - 1 : end);
    }

    private static String timestamp(Instant time, boolean isUtc) {
        return isUtc
                ? time.toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    }

    private static String julianTime(Binary value) {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanosOfDay = bytes.getLong();
        return Instant.EPOCH
                .plus(bytes.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
                .plusNanos(nanosOfDay)
                .toString();
    }

    private static String uuid(Binary value) {
        ByteBuffer bytes = value.toByteBuffer();
        return new UUID(bytes.getLong(), bytes.getLong()).toString();
    }

    /** Older writers do not mark their text as such. */
    private static String textOrHex(Binary value) {
        String text = value.toStringUsingUTF8();
        boolean isText =
                text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(StandardCharsets.UTF_8), value.getBytes());
        return isText ? text : "\\x" + HexFormat.of().formatHex(value.getBytes());
    }
}
