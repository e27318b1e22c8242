package dev.weir.internal.state;

import dev.weir.internal.value.ByteArrays;

/** A key's code, which is the key itself if it fits in a long, and its hash. Neither is ever stored. */
final class KeyCodes {
    /** The code of a byte string that is too long to be its own. */
    static final long TOO_LONG = -1;
    /** Only null has an even hash. */
    static final int NULL_HASH = 0;

    private static final int INLINE_BYTES = 7;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;
    private static final int FIRST_SALT_MULTIPLIER = 0x2C1B_3C6D;
    private static final int SECOND_SALT_MULTIPLIER = 0x297A_2D39;
    private static final int DENSE_BITS = 12;
    private static final long DENSE_MASK = (1 << DENSE_BITS) - 1;

    private KeyCodes() {}

    /** Up to seven bytes, with their number in the top one. */
    static long code(byte[] bytes, int offset, int length) {
        return length > INLINE_BYTES ? TOO_LONG : (long) length << 56 | few(bytes, offset, length);
    }

    static int inlineLength(long code) {
        return (int) (code >>> 56);
    }

    /**
     * Fibonacci hashing spreads consecutive numbers with hardly a collision, but piles up other regular patterns. So only
     * the low bits go into it as they are, and the others are scrambled first.
     */
    static int hash(long code) {
        return (int) wideHash(code);
    }

    /** Like {@link #hash(long)}, but as a long, so that the JIT can vectorise a loop over it. */
    static long wideHash(long code) {
        return spread(fold((code >>> DENSE_BITS) * GOLDEN_RATIO) + (code & DENSE_MASK));
    }

    static int hash(long code, byte[] bytes, int offset, int length) {
        if (code != TOO_LONG) {
            return (int) spread(fold(mix(code)));
        }
        long state = length;
        int lastWord = offset + length - Long.BYTES;
        for (int at = offset; at < lastWord; at += Long.BYTES) {
            state = mix(state ^ ByteArrays.getLong(bytes, at));
        }
        return (int) spread(fold(mix(state ^ ByteArrays.getLong(bytes, lastWord))));
    }

    /**
     * The salt that a pane adds to the hashes of its keys. It is distinct for every number below 2^31, and even, so
     * that only null has an even hash. It uses another mixer than the keys do; otherwise the difference between two
     * keys' hashes could regularly cancel that between two panes' salts.
     */
    static int salt(int number) {
        int bits = number * FIRST_SALT_MULTIPLIER & Integer.MAX_VALUE;
        bits = (bits ^ bits >>> 15) * SECOND_SALT_MULTIPLIER & Integer.MAX_VALUE;
        return (bits ^ bits >>> 15) << 1;
    }

    static boolean isNull(int hash) {
        return (hash & 1) == 0;
    }

    private static long spread(long bits) {
        return (bits * GOLDEN_RATIO) >>> 32 | 1;
    }

    private static long fold(long bits) {
        return bits ^ bits >>> 32;
    }

    private static long mix(long bits) {
        return Math.multiplyHigh(bits, GOLDEN_RATIO) ^ bits * GOLDEN_RATIO;
    }

    private static long few(byte[] bytes, int offset, int length) {
        if (offset + Long.BYTES <= bytes.length) {
            return ByteArrays.getLong(bytes, offset) & ((1L << (8 * length)) - 1);
        }
        long bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= (bytes[offset + i] & 0xFFL) << (8 * i);
        }
        return bits;
    }
}
