package dev.weir.internal.state;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Vector;

/** Keys' values by their codes. A byte string that is too long to be its own code lies in a pool, and its code is ~block. */
final class KeyValues {
    /** How long a key is taken to be before any has been seen. */
    private static final int USUAL_LENGTH = 28;

    private final KeyColumns columns;
    private final BytePool pool;
    private final byte[] inline = new byte[Long.BYTES];

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private int warmed;

    KeyValues(KeyColumns columns, MemoryBudget budget) {
        this.columns = columns;
        pool = new BytePool(budget);
    }

    void sizeFor(int count) {
        if (!columns.numeric) {
            pool.sizeFor(count, USUAL_LENGTH);
        }
    }

    /** Returns the code of a long byte string. */
    long add(byte[] bytes, int offset, int length) {
        return ~pool.add(bytes, offset, length);
    }

    /** Whether the code is of this long byte string. */
    boolean holds(long code, byte[] bytes, int offset, int length) {
        return isPooled(code) && pool.holds(block(code), bytes, offset, length);
    }

    void free(long code) {
        if (isPooled(code)) {
            pool.free(block(code));
        }
    }

    /** The hash that the key had when it was added, unless it is null. */
    int hash(long code) {
        if (columns.numeric) {
            return KeyCodes.hash(code);
        }
        return KeyCodes.hash(isPooled(code) ? KeyCodes.TOO_LONG : code, bytes(code), offset(code), length(code));
    }

    /** Loads the long byte strings of these records, which start with their codes, into the cache together. */
    void warm(long[] words, int[] records, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            long code = words[records[i]];
            sum += pool.length(block(code) & (int) (code >> 63));
        }
        warmed = sum;
    }

    /** Whether any key can have something to {@link #free}. */
    boolean usesPool() {
        return pool.isUsed();
    }

    void load(long code, Vector[] into, int lane) {
        if (columns.numeric) {
            into[0].setLong(lane, code);
        } else {
            columns.decode(bytes(code), offset(code), length(code), into, lane);
        }
    }

    void write(long code, StateWriter out) {
        if (columns.numeric) {
            out.writeLong(code);
        } else {
            out.writeBytes(bytes(code), offset(code), length(code));
        }
    }

    private boolean isPooled(long code) {
        return !columns.numeric && code < 0;
    }

    private static int block(long code) {
        return (int) ~code;
    }

    private byte[] bytes(long code) {
        ByteArrays.putLong(inline, 0, code);
        return isPooled(code) ? pool.bytes() : inline;
    }

    private int offset(long code) {
        return isPooled(code) ? pool.offset(block(code)) : 0;
    }

    private int length(long code) {
        return isPooled(code) ? pool.length(block(code)) : KeyCodes.inlineLength(code);
    }
}
