package dev.weir.internal.value;

import java.util.Arrays;

/**
 * One column of a batch: a value of one type in each lane. Its arrays are open, for tight loops.
 *
 * <pre>
 * type                 values[lane]                        also
 * INTEGER, TIMESTAMP   the number
 * BOOLEAN              0 or 1
 * DOUBLE               the raw bits
 * DECIMAL              low half of a 128-bit mantissa      highs[lane], scales[lane]: mantissa / 10^scale
 * TEXT                 offset &lt;&lt; 32 | length               UTF-8 in bytes
 * </pre>
 *
 * A lane that is not {@link #PRESENT} has no value. A {@link #BAD} one holds its cause in {@code values}: the index of
 * the field that could not be read, {@link #FAILED_CAST}, or a number below that for a value that a join has kept.
 */
public final class Vector {
    public static final byte PRESENT = 0;
    public static final byte NULL = 1;
    /** Spreads to every result that depends on it, and rejects the event if the query needs such a result. */
    public static final byte BAD = 2;

    public static final long FAILED_CAST = -1;

    public final Type type;
    public final long[] values;
    public final long[] highs;
    public final int[] scales;
    /** Always valid, whatever {@link #dense} says. */
    public final byte[] states;

    /** True only if every lane in use is present, so that a loop may skip {@link #states}. */
    public boolean dense;

    /** True only if every decimal in use has a mantissa that fits in a long, and the scale of the first lane. */
    public boolean uniform;

    public byte[] bytes;
    /** How much of {@link #bytes} is taken. */
    public int used;

    public Vector(Type type, int capacity) {
        this.type = type;
        int decimalLanes = type == Type.DECIMAL ? capacity : 0;
        values = new long[capacity];
        highs = new long[decimalLanes];
        scales = new int[decimalLanes];
        states = new byte[capacity];
        bytes = new byte[type == Type.TEXT ? 256 : 0];
    }

    /** A vector with more lanes, which takes this one's place. The new lanes are null. */
    public Vector widened(int capacity) {
        Vector wider = new Vector(type, capacity);
        System.arraycopy(values, 0, wider.values, 0, values.length);
        System.arraycopy(highs, 0, wider.highs, 0, highs.length);
        System.arraycopy(scales, 0, wider.scales, 0, scales.length);
        System.arraycopy(states, 0, wider.states, 0, states.length);
        Arrays.fill(wider.states, states.length, capacity, NULL);
        wider.bytes = bytes;
        wider.used = used;
        return wider;
    }

    /** Starts a new batch, whose lanes are then filled through the setters. */
    public void reset() {
        used = 0;
        dense = true;
    }

    public boolean isPresent(int lane) {
        return states[lane] == PRESENT;
    }

    public boolean isTrue(int lane) {
        return states[lane] == PRESENT && values[lane] != 0;
    }

    public double getDouble(int lane) {
        return Double.longBitsToDouble(values[lane]);
    }

    public int textOffset(int lane) {
        return (int) (values[lane] >>> 32);
    }

    public int textLength(int lane) {
        return (int) values[lane];
    }

    public void setNull(int lane) {
        states[lane] = NULL;
        dense = false;
    }

    /** For lanes whose values were written straight into the arrays. */
    public void setPresent(int from, int to) {
        Arrays.fill(states, from, to, PRESENT);
    }

    public void setBad(int lane, long cause) {
        states[lane] = BAD;
        values[lane] = cause;
        dense = false;
    }

    public void setLong(int lane, long value) {
        states[lane] = PRESENT;
        values[lane] = value;
    }

    public void setDouble(int lane, double value) {
        setLong(lane, Double.doubleToRawLongBits(value));
    }

    public void setDecimal(int lane, long high, long low, int scale) {
        setLong(lane, low);
        highs[lane] = high;
        scales[lane] = scale;
    }

    public void setText(int lane, byte[] utf8, int offset, int length) {
        reserve(length);
        System.arraycopy(utf8, offset, bytes, used, length);
        takeText(lane, length);
    }

    /** Makes room for {@code length} more bytes at {@link #used}. */
    public void reserve(int length) {
        if (length > bytes.length - used) {
            bytes = ByteArrays.grown(bytes, Math.addExact(used, length));
        }
    }

    /** Gives a lane the {@code length} bytes just written at {@link #used}. */
    public void takeText(int lane, int length) {
        setLong(lane, (long) used << 32 | length);
        used += length;
    }

    /** Copies a lane, in whatever state, from a vector of the same type. */
    public void copy(int lane, Vector from, int fromLane) {
        if (!from.isPresent(fromLane)) {
            states[lane] = from.states[fromLane];
            values[lane] = from.values[fromLane];
            dense = false;
        } else if (type == Type.TEXT) {
            setText(lane, from.bytes, from.textOffset(fromLane), from.textLength(fromLane));
        } else if (type == Type.DECIMAL) {
            setDecimal(lane, from.highs[fromLane], from.values[fromLane], from.scales[fromLane]);
        } else {
            setLong(lane, from.values[fromLane]);
        }
    }

    /** Copies a run of an event column's lanes, whose decimals have no high halves. */
    public void copy(int lane, Vector from, int fromLane, int count) {
        System.arraycopy(from.states, fromLane, states, lane, count);
        if (type == Type.TEXT) {
            copyTexts(lane, from, fromLane, count);
            return;
        }
        System.arraycopy(from.values, fromLane, values, lane, count);
        if (type == Type.DECIMAL) {
            System.arraycopy(from.scales, fromLane, scales, lane, count);
        }
    }

    /** Texts that lie end to end, as most do, are copied in one piece. */
    private void copyTexts(int lane, Vector from, int fromLane, int count) {
        int start = 0;
        int length = 0;
        for (int i = 0; i < count; i++) {
            if (from.isPresent(fromLane + i)) {
                if (from.textOffset(fromLane + i) != start + length) {
                    putBytes(from.bytes, start, length);
                    start = from.textOffset(fromLane + i);
                    length = 0;
                }
                values[lane + i] = (long) (used + length) << 32 | from.textLength(fromLane + i);
                length += from.textLength(fromLane + i);
            }
        }
        putBytes(from.bytes, start, length);
    }

    private void putBytes(byte[] from, int offset, int length) {
        reserve(length);
        System.arraycopy(from, offset, bytes, used, length);
        used += length;
    }

    /** Makes the last lane that was set null, and frees its text. */
    public void takeBack(int lane) {
        if (type == Type.TEXT && isPresent(lane)) {
            used = textOffset(lane);
        }
        setNull(lane);
    }

    /** Makes the first lanes null, and frees all text. */
    public void clear(int lanes) {
        Arrays.fill(states, 0, lanes, NULL);
        used = 0;
    }

    /** Shows the first lanes of another vector, for as long as that stays as it is. It copies no text. */
    public void mirror(Vector from, int lanes) {
        System.arraycopy(from.values, 0, values, 0, lanes);
        System.arraycopy(from.states, 0, states, 0, lanes);
        if (type == Type.DECIMAL) {
            System.arraycopy(from.highs, 0, highs, 0, lanes);
            System.arraycopy(from.scales, 0, scales, 0, lanes);
        }
        bytes = from.bytes;
        dense = from.dense;
        uniform = from.uniform;
    }

    /** Gives the first lane the value of another. */
    public void moveToFront(int lane) {
        values[0] = values[lane];
        states[0] = states[lane];
        if (type == Type.DECIMAL) {
            highs[0] = highs[lane];
            scales[0] = scales[lane];
        }
    }
}
