package dev.weir.internal.record;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Range;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A column of numbers in as few bits as their spread needs. Times mostly come in whole milliseconds or microseconds, so
 * distances are counted in the largest power of 1,000 that divides them all.
 *
 * <pre>
 * | least: varint | width in bits: 1 | power of 1,000: 1 | words of distances from the least |
 *                 ^ one value ends here  ^ equal values end here
 * </pre>
 *
 * Of n words, value i is in word i % n, above the i / n values before it. So each such layer shifts by a constant. It
 * goes through an array of its own, since the JIT vectorises a loop only if all its arrays have the same index.
 */
final class BitPacking {
    private static final long[] UNITS = {1, 1_000, 1_000_000, 1_000_000_000};
    static final int GREATEST_POWER = UNITS.length - 1;
    /** Multiplying by one of these divides a multiple of the unit's odd part, 125^power, by that. */
    private static final long[] ODD_INVERSES = Arrays.stream(UNITS)
            .map(unit -> BigInteger.valueOf(unit >> Long.numberOfTrailingZeros(unit))
                    .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                    .longValue())
            .toArray();

    private final long[] distances;
    private final long[] widened;
    private final long[] layer;
    private final long[] words;
    private final Range range = new Range();

    BitPacking(int capacity) {
        distances = new long[capacity];
        widened = new long[capacity];
        layer = new long[capacity];
        words = new long[capacity];
    }

    void write(long[] values, int count, ByteOutput out) {
        range.cover(values, count);
        out.putVarint(range.least);
        if (count > 1) {
            writeDistances(values, count, out);
        }
    }

    /** The greatest of the numbers that were last written. */
    long lastGreatest() {
        return range.greatest;
    }

    /** For scales, which are mostly all alike. */
    void write(int[] values, int count, ByteOutput out) {
        if (count > 1 && Arrays.equals(values, 0, count - 1, values, 1, count)) {
            out.putVarint(values[0]);
            out.putByte(0);
            return;
        }
        for (int i = 0; i < count; i++) {
            widened[i] = values[i];
        }
        write(widened, count, out);
    }

    private void writeDistances(long[] values, int count, ByteOutput out) {
        long spread = range.greatest - range.least;
        if (spread == 0) {
            out.putByte(0);
            return;
        }
        int power = spread > 0 ? GREATEST_POWER : 0;
        while (power > 0 && !(spread % UNITS[power] == 0 && divide(values, count, power))) {
            power--;
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(power == 0 ? spread : spread / UNITS[power]);
        out.putByte(width);
        out.putByte(power);
        writeWords(power == 0 ? values : distances, power == 0 ? range.least : 0, count, width, out);
    }

    /**
     * Divides the distances by a unit, and returns whether all were multiples of it. It multiplies by the modular
     * inverse, which turns any other number into a huge one.
     */
    private boolean divide(long[] values, int count, int power) {
        long from = range.least;
        long[] into = distances;
        int twos = 3 * power;
        long inverse = ODD_INVERSES[power];
        long allBits = 0;
        for (int i = 0; i < count; i++) {
            long units = Long.rotateRight((values[i] - from) * inverse, twos);
            into[i] = units;
            allBits |= units;
        }
        return Long.numberOfLeadingZeros(allBits) >= 10 * power;
    }

    private void writeWords(long[] numbers, long base, int count, int width, ByteOutput out) {
        int wordCount = wordCount(count, width);
        Arrays.fill(words, 0, wordCount, 0);
        for (int from = 0, shift = 0; from < count; from += wordCount, shift += width) {
            int length = Math.min(wordCount, count - from);
            System.arraycopy(numbers, from, layer, 0, length);
            addLayer(layer, length, base, shift, words);
        }
        out.reserve(wordCount * Long.BYTES);
        byte[] into = out.bytes;
        int at = out.length;
        for (int word = 0; word < wordCount; word++) {
            ByteArrays.putLong(into, at + word * Long.BYTES, words[word]);
        }
        out.length += wordCount * Long.BYTES;
    }

    private static void addLayer(long[] layer, int count, long base, int shift, long[] words) {
        for (int i = 0; i < count; i++) {
            words[i] |= (layer[i] - base) << shift;
        }
    }

    void read(ByteInput in, long[] values, int count) {
        long base = in.getVarint();
        int width = count == 1 ? 0 : in.getByte();
        if (width == 0) {
            Arrays.fill(values, 0, count, base);
            return;
        }
        long unit = UNITS[in.getByte()];
        readWords(in, count, width, unit == 1 ? base : 0, values);
        if (unit > 1) {
            multiply(values, count, unit, base);
        }
    }

    /** Returns true if the values are known to be all alike. */
    boolean read(ByteInput in, int[] values, int count) {
        int start = in.at;
        long base = in.getVarint();
        if (count == 1 || in.getByte() == 0) {
            Arrays.fill(values, 0, count, (int) base);
            return true;
        }
        in.at = start;
        read(in, widened, count);
        for (int i = 0; i < count; i++) {
            values[i] = (int) widened[i];
        }
        return false;
    }

    private void readWords(ByteInput in, int count, int width, long base, long[] numbers) {
        int wordCount = wordCount(count, width);
        byte[] bytes = in.bytes;
        int at = in.at;
        for (int word = 0; word < wordCount; word++) {
            words[word] = ByteArrays.getLong(bytes, at + word * Long.BYTES);
        }
        in.at += wordCount * Long.BYTES;
        long mask = -1L >>> (Long.SIZE - width);
        for (int from = 0, shift = 0; from < count; from += wordCount, shift += width) {
            takeLayer(words, wordCount, shift, mask, base, layer);
            System.arraycopy(layer, 0, numbers, from, Math.min(wordCount, count - from));
        }
    }

    private static void takeLayer(long[] words, int count, int shift, long mask, long base, long[] layer) {
        for (int i = 0; i < count; i++) {
            layer[i] = base + ((words[i] >>> shift) & mask);
        }
    }

    private static void multiply(long[] distances, int count, long unit, long base) {
        for (int i = 0; i < count; i++) {
            distances[i] = base + unit * distances[i];
        }
    }

    static void skip(ByteInput in, int count) {
        in.getVarint();
        int width = count == 1 ? 0 : in.getByte();
        in.at += width == 0 ? 0 : 1 + wordCount(count, width) * Long.BYTES;
    }

    private static int wordCount(int count, int width) {
        int perWord = Long.SIZE / width;
        return (count + perWord - 1) / perWord;
    }
}
