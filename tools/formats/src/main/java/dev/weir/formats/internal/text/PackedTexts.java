package dev.weir.formats.internal.text;

import java.util.Arrays;

/** Texts laid end to end, as an {@link dev.weir.EventBatch} takes them. They are set in order of their lanes. */
public final class PackedTexts {
    /** A lane's text ends where the next lane's begins. */
    public final int[] offsets;

    public byte[] bytes = new byte[Long.BYTES];

    public PackedTexts(int capacity) {
        offsets = new int[capacity + 1];
    }

    public void set(int lane, byte[] utf8, int from, int to) {
        int at = offsets[lane];
        int length = to - from;
        if (at + length + Long.BYTES > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (at + length + Long.BYTES));
        }
        if (length <= Long.BYTES && from + Long.BYTES <= utf8.length) {
            // Most keys are short, and moving one word costs less than a call.
            Swar.put(bytes, at, Swar.at(utf8, from));
        } else {
            System.arraycopy(utf8, from, bytes, at, length);
        }
        offsets[lane + 1] = at + length;
    }

    public void setEmpty(int lane) {
        offsets[lane + 1] = offsets[lane];
    }

    public int length(int lane) {
        return offsets[lane + 1] - offsets[lane];
    }
}
