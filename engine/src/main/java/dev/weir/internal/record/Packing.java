package dev.weir.internal.record;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Bytes;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A column of numbers in as few bits as their spread needs. Times mostly come in whole milliseconds or microseconds, so
 * distances are counted in the largest power of 1,000 that divides them all.
 *
 * <pre>
 * | first: varint | width in bits: 1 | power of 1,000: 1 | each value's signed distance from the first, low bits first |
 *                 ^ one value ends here  ^ equal values end here
 * </pre>
 */
final class Packing {
    private static final long[] UNITS = {1, 1_000, 1_000_000, 1_000_000_000};
    /** Multiplying by one of these divides a multiple of the unit's odd part, 125^power, by that. */
    private static final long[] ODD_INVERSES = Arrays.stream(UNITS)
            .map(unit -> BigInteger.valueOf(unit >> Long.numberOfTrailingZeros(unit))
                    .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                    .longValue())
            .toArray();

    /** A wider value could span nine bytes, so it takes a whole word. */
    private static final int WIDEST_UNALIGNED = 56;

    private static final int SAMPLES = 4;

    private final long[] distances;

    Packing(int capacity) {
        distances = new long[capacity];
    }

    void write(long[] values, int count, ByteOutput out) {
        out.putVarint(values[0]);
        if (count == 1) {
            return;
        }
        int power = likelyPower(values, count);
        int width = measure(values, count, power);
        while (width < 0) {
            width = measure(values, count, --power);
        }
        out.putByte(width);
        if (width == 0) {
            return;
        }
        out.putByte(power);
        if (width == Long.SIZE) {
            for (int i = 0; i < count; i++) {
                out.putWord(distances[i]);
            }
        } else {
            writeBits(count, width, out);
        }
    }

    private static int likelyPower(long[] values, int count) {
        int power = UNITS.length - 1;
        long any = 0;
        for (int sample = 1; sample <= SAMPLES && power > 0; sample++) {
            long distance = values[(count - 1) * sample / SAMPLES] - values[0];
            any |= distance;
            while (distance % UNITS[power] != 0) {
                power--;
            }
        }
        return any == 0 ? 0 : power;
    }

    /** Fills in the distances, and returns the bits that they need, or -1 if the unit does not divide them all. */
    private int measure(long[] values, int count, int power) {
        long first = values[0];
        long[] into = distances;
        int twos = 3 * power;
        long inverse = ODD_INVERSES[power];
        long allBits = 0;
        long spread = 0;
        for (int i = 0; i < count; i++) {
            long distance = values[i] - first;
            long units = (distance >> twos) * inverse;
            into[i] = units;
            allBits |= distance;
            spread |= units ^ units >> 63;
        }
        int width = allBits == 0 ? 0 : Long.SIZE + 1 - Long.numberOfLeadingZeros(spread);
        // What the odd part does not divide comes out as a huge number.
        if (power > 0 && (Long.numberOfTrailingZeros(allBits) < twos || width > Long.SIZE - 10 * power)) {
            return -1;
        }
        return width > WIDEST_UNALIGNED ? Long.SIZE : width;
    }

    private void writeBits(int count, int width, ByteOutput out) {
        out.reserve(bytes(count, width) + Long.BYTES);
        byte[] into = out.bytes;
        long mask = (1L << width) - 1;
        int at = out.length;
        long waiting = 0;
        int waitingBits = 0;
        for (int i = 0; i < count; i++) {
            waiting |= (distances[i] & mask) << waitingBits;
            waitingBits += width;
            Bytes.putLong(into, at, waiting);
            at += waitingBits >>> 3;
            waiting >>>= waitingBits & ~7;
            waitingBits &= 7;
        }
        out.length += bytes(count, width);
    }

    static void read(ByteInput in, long[] values, int count) {
        long first = in.getVarint();
        int width = count == 1 ? 0 : in.getByte();
        if (width == 0) {
            Arrays.fill(values, 0, count, first);
            return;
        }
        long unit = UNITS[in.getByte()];
        byte[] from = in.bytes;
        // Reads the eight bytes that end with each value; a record's header precedes even the first.
        int before = in.at - Long.BYTES;
        int surplus = Long.SIZE - width;
        for (int i = 0, end = width; i < count; i++, end += width) {
            values[i] = first + unit * ((Bytes.getLong(from, before + ((end + 7) >>> 3)) << (-end & 7)) >> surplus);
        }
        in.at += bytes(count, width);
    }

    static void skip(ByteInput in, int count) {
        in.getVarint();
        int width = count == 1 ? 0 : in.getByte();
        in.at += width == 0 ? 0 : 1 + bytes(count, width);
    }

    private static int bytes(int count, int width) {
        return (count * width + 7) >>> 3;
    }
}
