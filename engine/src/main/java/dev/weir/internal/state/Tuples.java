package dev.weir.internal.state;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;

/** Turns one lane of several vectors into bytes, and back. Each value is a byte that says if it is there, then itself. */
public final class Tuples {
    private static final int ABSENT = 0;
    private static final int PRESENT = 1;
    private static final int WIDE_DECIMAL = 2;

    private final ByteOutput out = new ByteOutput();
    private final ByteInput in = new ByteInput();
    private final Decimal128 decimal = new Decimal128();
    private final boolean canonical;

    /** If {@code canonical}, equal values get equal bytes: 1.50 those of 1.5, and -0.0 those of 0.0. */
    public Tuples(boolean canonical) {
        this.canonical = canonical;
    }

    /** The result is overwritten by the next call. */
    public ByteOutput encode(Vector[] columns, int lane) {
        out.length = 0;
        for (Vector column : columns) {
            if (!column.isPresent(lane)) {
                out.putByte(ABSENT);
                continue;
            }
            switch (column.type) {
                case DECIMAL -> encodeDecimal(column, lane);
                case DOUBLE -> {
                    out.putByte(PRESENT);
                    out.putWord(
                            canonical ? Double.doubleToLongBits(column.getDouble(lane) + 0.0) : column.values[lane]);
                }
                case TEXT -> {
                    out.putByte(PRESENT);
                    out.putVarint(column.textLength(lane));
                    out.putBytes(column.bytes, column.textOffset(lane), column.textLength(lane));
                }
                default -> {
                    out.putByte(PRESENT);
                    out.putVarint(column.values[lane]);
                }
            }
        }
        return out;
    }

    private void encodeDecimal(Vector column, int lane) {
        decimal.set(column.highs[lane], column.values[lane], column.scales[lane]);
        if (canonical) {
            decimal.normalize();
            // So that a key of 100 comes back as 100, and not as 1E+2.
            while (decimal.scale < 0
                    && decimal.high == decimal.low >> 63
                    && Math.abs(decimal.low / 10) < Long.MAX_VALUE / 100) {
                decimal.set(decimal.high, decimal.low * 10, decimal.scale + 1);
            }
        }
        boolean wide = decimal.high != decimal.low >> 63;
        out.putByte(wide ? WIDE_DECIMAL : PRESENT);
        out.putVarint(decimal.low);
        out.putVarint(decimal.scale);
        if (wide) {
            out.putVarint(decimal.high);
        }
    }

    public void decode(byte[] bytes, int offset, Vector[] columns, int lane) {
        in.open(bytes, offset);
        for (Vector column : columns) {
            int tag = in.getByte();
            if (tag == ABSENT) {
                column.setNull(lane);
                continue;
            }
            switch (column.type) {
                case DECIMAL -> {
                    long low = in.getVarint();
                    int scale = in.getCount();
                    column.setDecimal(lane, tag == WIDE_DECIMAL ? in.getVarint() : low >> 63, low, scale);
                }
                case DOUBLE -> column.setLong(lane, in.getWord());
                case TEXT -> {
                    int length = in.getCount();
                    column.setText(lane, bytes, in.at, length);
                    in.at += length;
                }
                default -> column.setLong(lane, in.getVarint());
            }
        }
    }
}
