package dev.weir.internal.expr;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Remembers what a slow function gave for the texts that it has seen lately, since routes, hosts and names repeat. It starts
 * afresh when it is full. The function's value depends on the text alone, so this is no part of the state.
 *
 * <pre>
 * entry:  | length of the text: 4 | length of a text's value, or a boolean: 4 | text | value |
 * </pre>
 */
final class TextMemo {
    private static final int SLOTS = 1 << 15;
    private static final int ENTRY_BYTES = 2 << 20;
    private static final int LONGEST_ENTRY = 1024;
    private static final int HEADER = 2 * Integer.BYTES;

    /** The memo is allocated only after this many calls, since a short run would not repay its arrays. */
    private static final int CALLS_WITHOUT = 4096;

    private static final Hasher64 XXH3 = Hashing.xxh3_64();

    private final Vector text;
    private final Vector result;
    private final IntConsumer function;
    private int[] slots = new int[0];
    private byte[] entries = new byte[0];
    private int used = 1;
    private int count;

    private TextMemo(Vector text, Vector result, IntConsumer function) {
        this.text = text;
        this.result = result;
        this.function = function;
    }

    /** The function sets a lane of the result to a text or a boolean, and never to null. */
    static Kernel of(Vector text, Vector result, IntConsumer function) {
        return Kernel.perLane(new TextMemo(text, result, function)::compute);
    }

    private void compute(int lane) {
        if (slots.length == 0) {
            function.accept(lane);
            if (++count == CALLS_WITHOUT) {
                slots = new int[SLOTS];
                entries = new byte[ENTRY_BYTES];
                count = 0;
            }
            return;
        }
        int from = text.textOffset(lane);
        int length = text.textLength(lane);
        int slot = (int) XXH3.hashBytesToLong(text.bytes, from, length) & (SLOTS - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (SLOTS - 1)) {
            int at = slots[slot] + HEADER;
            if (Arrays.equals(
                    entries, at, at + ByteArrays.getInt(entries, at - HEADER), text.bytes, from, from + length)) {
                give(lane, at + length, ByteArrays.getInt(entries, at - Integer.BYTES));
                return;
            }
        }
        function.accept(lane);
        remember(lane, slot);
    }

    private void give(int lane, int at, int value) {
        if (result.type == Type.TEXT) {
            result.setText(lane, entries, at, value);
        } else {
            result.setLong(lane, value);
        }
    }

    private void remember(int lane, int slot) {
        int length = text.textLength(lane);
        int valueBytes = result.type == Type.TEXT ? result.textLength(lane) : 0;
        if (HEADER + length + valueBytes > LONGEST_ENTRY) {
            return;
        }
        if (count == SLOTS / 2 || used + LONGEST_ENTRY > ENTRY_BYTES) {
            Arrays.fill(slots, 0);
            used = 1;
            count = 0;
            return;
        }
        slots[slot] = used;
        count++;
        ByteArrays.putInt(entries, used, length);
        ByteArrays.putInt(
                entries, used + Integer.BYTES, result.type == Type.TEXT ? valueBytes : (int) result.values[lane]);
        System.arraycopy(text.bytes, text.textOffset(lane), entries, used + HEADER, length);
        if (valueBytes > 0) {
            System.arraycopy(result.bytes, result.textOffset(lane), entries, used + HEADER + length, valueBytes);
        }
        used += HEADER + length + valueBytes;
    }
}
