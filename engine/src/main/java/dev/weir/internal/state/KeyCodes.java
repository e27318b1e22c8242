package dev.weir.internal.state;

import dev.weir.internal.value.Bytes;

/** A key's code, which is the key itself if it fits in a long, and its hash. Neither is ever stored. */
final class KeyCodes {
    /** The code of a byte string that is too long to be its own. */
    static final long TOO_LONG = -1;
    /** Only null has an even hash. */
    static final int NULL_HASH = 0;

    private static final int INLINE_BYTES = 7;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private KeyCodes() {}

    /** Up to seven bytes, with their number in the top one. */
    static long code(byte[] bytes, int offset, int length) {
        return length > INLINE_BYTES ? TOO_LONG : (long) length << 56 | few(bytes, offset, length);
    }

    static int inlineLength(long code) {
        return (int) (code >>> 56);
    }

    /** Fibonacci hashing, whose top bits spread consecutive numbers with hardly a collision. */
    static int hash(long code) {
        return (int) (((code ^ code >>> 32) * GOLDEN_RATIO) >>> 32) | 1;
    }

    static int hash(long code, byte[] bytes, int offset, int length) {
        if (code != TOO_LONG) {
            return hash(mix(code));
        }
        long state = length;
        int lastWord = offset + length - Long.BYTES;
        for (int at = offset; at < lastWord; at += Long.BYTES) {
            state = mix(state ^ Bytes.getLong(bytes, at));
        }
        return hash(mix(state ^ Bytes.getLong(bytes, lastWord)));
    }

    /** The hash of a key with a tag. It stays odd or even. */
    static int tagged(int hash, long tag) {
        return hash + ((int) ((tag * GOLDEN_RATIO) >>> 32) & ~1);
    }

    static boolean isNull(int hash) {
        return (hash & 1) == 0;
    }

    private static long mix(long bits) {
        return Math.multiplyHigh(bits, GOLDEN_RATIO) ^ bits * GOLDEN_RATIO;
    }

    private static long few(byte[] bytes, int offset, int length) {
        if (offset + Long.BYTES <= bytes.length) {
            return Bytes.getLong(bytes, offset) & ((1L << (8 * length)) - 1);
        }
        long bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= (bytes[offset + i] & 0xFFL) << (8 * i);
        }
        return bits;
    }
}
