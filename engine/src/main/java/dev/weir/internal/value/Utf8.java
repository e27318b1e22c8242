package dev.weir.internal.value;

/** Converts between UTF-8 and Java's characters without allocating. */
public final class Utf8 {
    /** The most bytes that one {@code char} needs. */
    public static final int MAX_BYTES_PER_CHAR = 3;

    private static final int REPLACEMENT = 0xFFFD;

    private Utf8() {}

    /** Writes {@code text} at {@code at}, and returns where it ends. A lone surrogate becomes U+FFFD. */
    public static int encode(CharSequence text, byte[] into, int at) {
        int length = text.length();
        int i = 0;
        while (i < length) {
            char c = text.charAt(i);
            if (c < 0x80) {
                into[at++] = (byte) c;
                i++;
            } else {
                int codePoint = Character.codePointAt(text, i);
                i += Character.charCount(codePoint);
                at = encode(codePoint == c && Character.isSurrogate(c) ? REPLACEMENT : codePoint, into, at);
            }
        }
        return at;
    }

    /** Writes one code point at {@code at}, and returns where it ends. */
    public static int encode(int codePoint, byte[] into, int at) {
        if (codePoint < 0x80) {
            into[at] = (byte) codePoint;
            return at + 1;
        }
        int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        into[at++] = (byte) (0xFF80 >> trailing | codePoint >> (6 * trailing));
        for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
            into[at++] = (byte) (0x80 | (codePoint >> shift & 0x3F));
        }
        return at;
    }

    /** The bytes of the character at {@code at}. A byte that starts no whole character counts as one. */
    public static int width(byte[] utf8, int at, int end) {
        int width = Integer.numberOfLeadingZeros(~(utf8[at] << 24));
        if (width < 2 || width > 4 || at + width > end) {
            return 1;
        }
        for (int i = 1; i < width; i++) {
            if ((utf8[at + i] & 0xC0) != 0x80) {
                return 1;
            }
        }
        return width;
    }

    /** The character of that {@link #width} at {@code at}, or U+FFFD if the bytes are not UTF-8. */
    public static int codePoint(byte[] utf8, int at, int width) {
        if (width == 1) {
            return utf8[at] >= 0 ? utf8[at] : REPLACEMENT;
        }
        int codePoint = utf8[at] & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            codePoint = codePoint << 6 | (utf8[at + i] & 0x3F);
        }
        return codePoint <= Character.MAX_CODE_POINT ? codePoint : REPLACEMENT;
    }

    public static void decode(byte[] utf8, int offset, int length, StringBuilder into) {
        int end = offset + length;
        for (int at = offset; at < end; ) {
            int width = width(utf8, at, end);
            int codePoint = codePoint(utf8, at, width);
            if (Character.isBmpCodePoint(codePoint)) {
                into.append((char) codePoint);
            } else {
                into.append(Character.highSurrogate(codePoint)).append(Character.lowSurrogate(codePoint));
            }
            at += width;
        }
    }
}
