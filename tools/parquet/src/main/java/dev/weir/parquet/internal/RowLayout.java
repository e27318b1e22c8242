package dev.weir.parquet.internal;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** The Parquet type of each of a query's columns, and how a value becomes one. */
public final class RowLayout {
    private static final int INT32_DIGITS = 9;
    private static final int INT64_DIGITS = 18;

    private record Column(Expr value, Type type, BiConsumer<Row, RecordConsumer> writer) {}

    final MessageType schema;
    private final List<Column> columns;

    /** Throws an {@link IllegalArgumentException} for columns that readers could not tell apart. */
    public RowLayout(List<Expr> values, boolean microseconds) {
        if (values.isEmpty()) {
            throw new IllegalArgumentException("a table needs at least one column");
        }
        Set<String> names = new HashSet<>();
        for (Expr value : values) {
            if (!names.add(value.name().toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException("two columns are named '" + value.name()
                        + "', and readers of Parquet ignore case. Rename one with AS.");
            }
        }
        columns = values.stream().map(value -> column(value, microseconds)).toList();
        schema = new MessageType("row", columns.stream().map(Column::type).toList());
    }

    /** The names and types on one line. */
    public String describe() {
        return String.join(
                ", ", schema.getFields().stream().map(RowLayout::describe).toList());
    }

    void write(Row row, RecordConsumer out) {
        out.startMessage();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (!row.isNull(column.value)) {
                out.startField(column.type.getName(), i);
                column.writer.accept(row, out);
                out.endField(column.type.getName(), i);
            }
        }
        out.endMessage();
    }

    private static String describe(Type type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        return type.getName() + " "
                + (logical != null ? logical : type.asPrimitiveType().getPrimitiveTypeName());
    }

    private static Column column(Expr value, boolean microseconds) {
        String name = value.name();
        if (value instanceof Expr.OfInteger integer) {
            return new Column(
                    value,
                    Types.optional(PrimitiveTypeName.INT64).named(name),
                    (row, out) -> out.addLong(row.get(integer)));
        } else if (value instanceof Expr.OfDouble real) {
            return new Column(
                    value,
                    Types.optional(PrimitiveTypeName.DOUBLE).named(name),
                    (row, out) -> out.addDouble(row.get(real)));
        } else if (value instanceof Expr.OfBoolean bool) {
            return new Column(
                    value,
                    Types.optional(PrimitiveTypeName.BOOLEAN).named(name),
                    (row, out) -> out.addBoolean(row.get(bool)));
        } else if (value instanceof Expr.OfText text) {
            return text(text);
        } else if (value instanceof Expr.OfTimestamp time) {
            return timestamp(time, microseconds);
        }
        return decimal((Expr.OfDecimal) value);
    }

    private static Column text(Expr.OfText value) {
        Type type = Types.optional(PrimitiveTypeName.BINARY)
                .as(LogicalTypeAnnotation.stringType())
                .named(value.name());
        return new Column(value, type, (row, out) -> {
            byte[] utf8 = new byte[row.utf8Length(value)];
            row.utf8(value, utf8, 0);
            out.addBinary(Binary.fromConstantByteArray(utf8));
        });
    }

    private static Column timestamp(Expr.OfTimestamp value, boolean microseconds) {
        Type type = Types.optional(PrimitiveTypeName.INT64)
                .as(LogicalTypeAnnotation.timestampType(true, microseconds ? TimeUnit.MICROS : TimeUnit.NANOS))
                .named(value.name());
        long nanosPerUnit = microseconds ? 1000 : 1;
        return new Column(value, type, (row, out) -> out.addLong(Math.floorDiv(row.get(value), nanosPerUnit)));
    }

    private static Column decimal(Expr.OfDecimal value) {
        int precision = value.precision();
        int width = BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
        Types.PrimitiveBuilder<PrimitiveType> physical;
        BiConsumer<Row, RecordConsumer> writer;
        if (precision <= INT32_DIGITS) {
            physical = Types.optional(PrimitiveTypeName.INT32);
            writer = (row, out) -> out.addInteger(unscaled(row, value).intValueExact());
        } else if (precision <= INT64_DIGITS) {
            physical = Types.optional(PrimitiveTypeName.INT64);
            writer = (row, out) -> out.addLong(unscaled(row, value).longValueExact());
        } else {
            physical = Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(width);
            writer = (row, out) -> out.addBinary(twosComplement(unscaled(row, value), width));
        }
        return new Column(
                value,
                physical.as(LogicalTypeAnnotation.decimalType(value.scale(), precision))
                        .named(value.name()),
                writer);
    }

    private static BigInteger unscaled(Row row, Expr.OfDecimal column) {
        Decimal value = Objects.requireNonNull(row.get(column));
        BigDecimal rounded = value.toBigDecimal().setScale(column.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > column.precision()) {
            throw new ArithmeticException("column '" + column.name() + "' of row " + row.number() + " is " + value
                    + ", which is too large for decimal(" + column.precision() + ", " + column.scale()
                    + "). CAST it to a DECIMAL with fewer places, or to DOUBLE.");
        }
        return rounded.unscaledValue();
    }

    private static Binary twosComplement(BigInteger number, int width) {
        byte[] shortest = number.toByteArray();
        byte[] padded = new byte[width];
        Arrays.fill(padded, (byte) (number.signum() < 0 ? -1 : 0));
        System.arraycopy(shortest, 0, padded, width - shortest.length, shortest.length);
        return Binary.fromConstantByteArray(padded);
    }
}
