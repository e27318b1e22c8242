package dev.weir.formats.write;

import java.util.Arrays;

/** Reads UTF-8 a character at a time, and knows how a terminal shows each. */
final class CodePoints {
    static final int INVALID = -1;

    /** Pairs of the first wide character of a range, and the first after it: East Asian scripts and emoji. */
    private static final int[] WIDE = {
        0x1100, 0x1160, 0x231A, 0x231C, 0x23E9, 0x23ED, 0x2614, 0x2616, 0x2648, 0x2654, 0x26A1, 0x26A2, 0x26AA, 0x26AC,
        0x26D4, 0x26D5, 0x2705, 0x2706, 0x2728, 0x2729, 0x274C, 0x274D, 0x2753, 0x2756, 0x2757, 0x2758, 0x2B1B, 0x2B1D,
        0x2B50, 0x2B51, 0x2E80, 0x303F, 0x3041, 0x4DC0, 0x4E00, 0xA4D0, 0xA960, 0xA980, 0xAC00, 0xD7A4, 0xF900, 0xFB00,
        0xFE10, 0xFE1A, 0xFE30, 0xFE70, 0xFF01, 0xFF61, 0xFFE0, 0xFFE7, 0x16FE0, 0x1B300, 0x1F200, 0x1F650, 0x1F680,
                0x1F700,
        0x1F7E0, 0x1F7F1, 0x1F90C, 0x1FA00, 0x1FA70, 0x1FB00, 0x20000, 0x3FFFE
    };

    private CodePoints() {}

    /** The bytes in the character that starts with this one. */
    static int length(byte first) {
        return Math.max(1, Integer.numberOfLeadingZeros(~first << 24));
    }

    static int at(OutputBuffer text, int index) {
        byte first = text.at(index);
        int length = length(first);
        if (first >= 0) {
            return first;
        }
        if (length == 1 || length > 4 || index + length > text.length()) {
            return INVALID;
        }
        int character = first & (0x7F >> length);
        for (int i = index + 1; i < index + length; i++) {
            if ((text.at(i) & 0xC0) != 0x80) {
                return INVALID;
            }
            character = character << 6 | (text.at(i) & 0x3F);
        }
        return character;
    }

    /** Whether it could move the cursor, start an escape sequence or turn the line's direction. */
    static boolean isControl(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    /** The cells of a terminal that it takes. */
    static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        int found = Arrays.binarySearch(WIDE, c);
        int boundsPassed = found >= 0 ? found + 1 : -found - 1;
        return 1 + boundsPassed % 2;
    }
}
