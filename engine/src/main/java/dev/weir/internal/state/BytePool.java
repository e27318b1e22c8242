package dev.weir.internal.state;

import dev.weir.internal.value.ByteArrays;
import java.util.Arrays;

/** Byte strings in one array, each after its length in a block whose size is a power of two. Freed blocks are reused. */
public final class BytePool {
    private static final int HEADER = Integer.BYTES;
    private static final int SMALLEST_BLOCK = 16;

    private final MemoryBudget budget;
    private final int[] firstUnused = new int[Integer.SIZE];
    private byte[] bytes = new byte[0];
    private int top = SMALLEST_BLOCK;

    public BytePool(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Copies a string in, and returns its block, which is above 0. */
    public int add(byte[] from, int offset, int length) {
        int sizeClass = sizeClass(length);
        int block = firstUnused[sizeClass];
        if (block != 0) {
            firstUnused[sizeClass] = ByteArrays.getInt(bytes, block);
        } else {
            bytes = budget.ensure(bytes, top + (1L << sizeClass));
            block = top;
            top += 1 << sizeClass;
        }
        ByteArrays.putInt(bytes, block, length);
        System.arraycopy(from, offset, bytes, offset(block), length);
        return block;
    }

    /** Makes room for this many strings in all, if none is longer than this. */
    public void sizeFor(int count, int length) {
        bytes = budget.ensure(bytes, SMALLEST_BLOCK + ((long) count << sizeClass(length)));
    }

    /** Whether it has ever held a string. */
    boolean isUsed() {
        return top > SMALLEST_BLOCK;
    }

    public void free(int block) {
        free(block, length(block));
    }

    /** Frees a block without reading its length, which would often be a cache miss. */
    public void free(int block, int length) {
        int sizeClass = sizeClass(length);
        ByteArrays.putInt(bytes, block, firstUnused[sizeClass]);
        firstUnused[sizeClass] = block;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int offset(int block) {
        return block + HEADER;
    }

    /** The block whose string is at this offset. */
    public int blockAt(int offset) {
        return offset - HEADER;
    }

    public int length(int block) {
        return ByteArrays.getInt(bytes, block);
    }

    public boolean holds(int block, byte[] other, int offset, int length) {
        if (length != length(block)) {
            return false;
        }
        if (length < Long.BYTES || length > 2 * Long.BYTES) {
            return Arrays.equals(bytes, offset(block), offset(block) + length, other, offset, offset + length);
        }
        // Most keys are this short, and two words that overlap compare them for less than the library's set-up costs.
        int last = length - Long.BYTES;
        return ((ByteArrays.getLong(bytes, offset(block)) ^ ByteArrays.getLong(other, offset))
                        | (ByteArrays.getLong(bytes, offset(block) + last) ^ ByteArrays.getLong(other, offset + last)))
                == 0;
    }

    private static int sizeClass(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(SMALLEST_BLOCK, HEADER + length) - 1);
    }
}
