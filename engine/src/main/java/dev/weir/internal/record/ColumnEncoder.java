package dev.weir.internal.record;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** Encodes the first lanes of a column, as {@link BatchFormat} lays them out. It touches no later lane. */
final class ColumnEncoder {
    final BitPacking packing;

    private final long[] lengths;

    ColumnEncoder(int capacity) {
        packing = new BitPacking(capacity);
        lengths = new long[capacity];
    }

    /** Returns the greatest time, or minus infinity if no event has one. */
    long encodeTimes(Vector times, int count, ByteOutput record) {
        encode(times, count, record);
        for (int lane = 0; lane < count; lane++) {
            if (times.isPresent(lane)) {
                return packing.lastGreatest();
            }
        }
        return Times.MINUS_INFINITY;
    }

    void encode(Vector column, int count, ByteOutput record) {
        if (allPresent(column.states, count)) {
            record.putByte(BatchFormat.ALL_PRESENT);
        } else if (allNull(column.states, count)) {
            record.putByte(BatchFormat.ALL_NULL);
            return;
        } else {
            record.putByte(BatchFormat.MIXED);
            record.putBytes(column.states, 0, count);
            levelGaps(column, count);
        }
        if (column.type == Type.TEXT) {
            encodeTexts(column, count, record);
            return;
        }
        packing.write(column.values, count, record);
        if (column.type == Type.DECIMAL) {
            packing.write(column.scales, count, record);
        }
    }

    private static boolean allPresent(byte[] states, int count) {
        long seen = Vector.PRESENT;
        int lane = 0;
        for (; lane + Long.BYTES <= count; lane += Long.BYTES) {
            seen |= ByteArrays.getLong(states, lane);
        }
        for (; lane < count; lane++) {
            seen |= states[lane];
        }
        return seen == Vector.PRESENT;
    }

    private static boolean allNull(byte[] states, int count) {
        for (int lane = 0; lane < count; lane++) {
            if (states[lane] != Vector.NULL) {
                return false;
            }
        }
        return true;
    }

    /** Copies a present value into the null and bad lanes, so stale numbers neither widen nor leak into the record. */
    private static void levelGaps(Vector column, int count) {
        int model = 0;
        while (model < count && !column.isPresent(model)) {
            model++;
        }
        for (int lane = 0; lane < count; lane++) {
            if (!column.isPresent(lane)) {
                column.values[lane] = model < count ? column.values[model] : 0;
                if (column.type == Type.DECIMAL) {
                    column.scales[lane] = model < count ? column.scales[model] : 0;
                }
            }
        }
    }

    void encodeTexts(Vector column, int count, ByteOutput record) {
        int total = 0;
        boolean contiguous = true;
        for (int lane = 0; lane < count; lane++) {
            int length = column.isPresent(lane) ? column.textLength(lane) : 0;
            contiguous &= length == 0 || column.textOffset(lane) == total;
            lengths[lane] = length;
            total += length;
        }
        packing.write(lengths, count, record);
        record.putVarint(total);
        if (contiguous) {
            record.putBytes(column.bytes, 0, total);
            return;
        }
        for (int lane = 0; lane < count; lane++) {
            if (lengths[lane] > 0) {
                record.putBytes(column.bytes, column.textOffset(lane), column.textLength(lane));
            }
        }
    }
}
