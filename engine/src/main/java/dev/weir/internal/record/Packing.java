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
 * | first: varint | width in bits: 1 | power of 1,000: 1 | words of signed distances from the first |
 *                 ^ one value ends here  ^ equal values end here
 * </pre>
 *
 * Of n words, value i is in word i % n, above the i / n values before it. So each loop shifts by a constant.
 */
final class Packing {
    private static final long[] UNITS = {1, 1_000, 1_000_000, 1_000_000_000};
    /** Multiplying by one of these divides a multiple of the unit's odd part, 125^power, by that. */
    private static final long[] ODD_INVERSES = Arrays.stream(UNITS)
            .map(unit -> BigInteger.valueOf(unit >> Long.numberOfTrailingZeros(unit))
                    .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                    .longValue())
            .toArray();

    private static final int SAMPLES = 4;

    private final long[] distances;
    private final long[] words;

    Packing(int capacity) {
        distances = new long[capacity];
        words = new long[capacity];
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
        writeWords(count, width, out);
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
        return width;
    }

    private void writeWords(int count, int width, ByteOutput out) {
        int wordCount = wordCount(count, width);
        long mask = -1L >>> (Long.SIZE - width);
        Arrays.fill(words, 0, wordCount, 0);
        for (int from = 0, shift = 0; from < count; from += wordCount, shift += width) {
            addLayer(distances, from, Math.min(wordCount, count - from), mask, shift, words);
        }
        out.reserve(wordCount * Long.BYTES);
        byte[] into = out.bytes;
        int at = out.length;
        for (int word = 0; word < wordCount; word++) {
            Bytes.putLong(into, at + word * Long.BYTES, words[word]);
        }
        out.length += wordCount * Long.BYTES;
    }

    private static void addLayer(long[] distances, int from, int count, long mask, int shift, long[] words) {
        for (int i = 0; i < count; i++) {
            words[i] |= (distances[from + i] & mask) << shift;
        }
    }

    void read(ByteInput in, long[] values, int count) {
        long first = in.getVarint();
        int width = count == 1 ? 0 : in.getByte();
        if (width == 0) {
            Arrays.fill(values, 0, count, first);
            return;
        }
        long unit = UNITS[in.getByte()];
        int wordCount = wordCount(count, width);
        byte[] bytes = in.bytes;
        int at = in.at;
        for (int word = 0; word < wordCount; word++) {
            words[word] = Bytes.getLong(bytes, at + word * Long.BYTES);
        }
        in.at += wordCount * Long.BYTES;
        int surplus = Long.SIZE - width;
        for (int from = 0, above = surplus; from < count; from += wordCount, above -= width) {
            takeLayer(words, Math.min(wordCount, count - from), above, surplus, values, from);
        }
        for (int i = 0; i < count; i++) {
            values[i] = first + unit * values[i];
        }
    }

    private static void takeLayer(long[] words, int count, int above, int surplus, long[] distances, int from) {
        for (int i = 0; i < count; i++) {
            distances[from + i] = (words[i] << above) >> surplus;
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
