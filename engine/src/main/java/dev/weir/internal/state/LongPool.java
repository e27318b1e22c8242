package dev.weir.internal.state;

import java.util.Arrays;

/**
 * Blocks of longs inside one growing array. Lengths are rounded up to 1, 2, 3, 4, 6, 8, 12 and so on, and a freed block
 * serves the next request of its size. No block has the address 0.
 *
 * <p>A handle is one word for a block: its address in the high half, and a number of the owner's in the low half.
 */
public final class LongPool {
    private final MemoryBudget budget;
    /** The first free block of each size. A free block's first word is the address of the next. */
    private final int[] freeLists = new int[Long.SIZE];

    private long[] words = new long[0];
    private int end = 1;

    public LongPool(MemoryBudget budget) {
        this.budget = budget;
    }

    public static long handle(int address, int size) {
        return (long) address << 32 | Integer.toUnsignedLong(size);
    }

    public static int address(long handle) {
        return (int) (handle >>> 32);
    }

    public static int size(long handle) {
        return (int) handle;
    }

    /** The array that holds every block. Any allocation may replace it. */
    public long[] words() {
        return words;
    }

    /** The address of {@code length} zeros; the length is at least 1. */
    public int allocate(long length) {
        int address = take(length);
        Arrays.fill(words, address, address + (int) length, 0);
        return address;
    }

    /** The address of a new copy of a block. */
    public int duplicate(int address, int length) {
        int copy = take(length);
        System.arraycopy(words, address, words, copy, length);
        return copy;
    }

    /** Takes back a block, given the length that it was allocated with. */
    public void free(int address, int length) {
        int sizeClass = sizeClass(length);
        words[address] = freeLists[sizeClass];
        freeLists[sizeClass] = address;
    }

    /** Reads a block as ints, two to a word. */
    public int getInt(int address, int index) {
        return (int) (words[address + (index >>> 1)] >>> ((index & 1) << 5));
    }

    public void setInt(int address, int index, int value) {
        int at = address + (index >>> 1);
        int shift = (index & 1) << 5;
        words[at] = (words[at] & ~(0xFFFF_FFFFL << shift)) | (Integer.toUnsignedLong(value) << shift);
    }

    private int take(long length) {
        int sizeClass = sizeClass(length);
        if (sizeClass < freeLists.length && freeLists[sizeClass] != 0) {
            int reused = freeLists[sizeClass];
            freeLists[sizeClass] = (int) words[reused];
            return reused;
        }
        int address = end;
        long newEnd = address + lengthOf(sizeClass);
        words = budget.ensure(words, newEnd);
        end = (int) newEnd;
        return address;
    }

    /** Class 2k holds 2^k words, and class 2k + 1 half as many again. */
    private static int sizeClass(long length) {
        int power = Long.SIZE - Long.numberOfLeadingZeros(length - 1);
        return 4 * length <= (3L << power) ? 2 * power - 1 : 2 * power;
    }

    private static long lengthOf(int sizeClass) {
        return ((2L + (sizeClass & 1)) << (sizeClass >> 1)) >> 1;
    }
}
