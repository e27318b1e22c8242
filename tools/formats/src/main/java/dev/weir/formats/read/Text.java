package dev.weir.formats.read;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Small questions about a range of bytes. */
final class Text {
    private static final int QUOTED_CHARS = 80;

    private Text() {}

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static boolean isSpace(byte character) {
        return (character & 0xFF) <= ' ';
    }

    static int skipSpaces(byte[] bytes, int from, int to) {
        while (from < to && isSpace(bytes[from])) {
            from++;
        }
        return from;
    }

    static int trimEnd(byte[] bytes, int from, int to) {
        while (to > from && isSpace(bytes[to - 1])) {
            to--;
        }
        return to;
    }

    static boolean equalsIgnoreCase(byte[] bytes, int from, int to, String lowerCase) {
        return to - from == lowerCase.length() && startsWithIgnoreCase(bytes, from, to, lowerCase);
    }

    static boolean startsWithIgnoreCase(byte[] bytes, int from, int to, String lowerCase) {
        if (to - from < lowerCase.length()) {
            return false;
        }
        for (int i = 0; i < lowerCase.length(); i++) {
            byte found = bytes[from + i];
            if ((found >= 'A' && found <= 'Z' ? found | 0x20 : found) != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Whether this is one of the ways in which people write that there is no number. */
    static boolean meansNull(byte[] bytes, int from, int to) {
        return from == to
                || equalsIgnoreCase(bytes, from, to, "na")
                || equalsIgnoreCase(bytes, from, to, "n/a")
                || equalsIgnoreCase(bytes, from, to, "nan")
                || equalsIgnoreCase(bytes, from, to, "null");
    }

    /** How many characters past ASCII there are, or -1 if the bytes are not UTF-8. */
    static int countWide(byte[] bytes, int from, int to) {
        int wide = 0;
        int at = from;
        while (at < to) {
            int lead = bytes[at++] & 0xFF;
            if (lead < 0x80) {
                continue;
            }
            int following = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
            if (lead < 0xC2 || lead > 0xF4 || to - at < following) {
                return -1;
            }
            int point = lead & (0x3F >> following);
            for (int i = 0; i < following; i++) {
                if ((bytes[at] & 0xC0) != 0x80) {
                    return -1;
                }
                point = point << 6 | (bytes[at++] & 0x3F);
            }
            boolean overlong = following > 1 && point < (following == 2 ? 0x800 : 0x10000);
            if (overlong || point > Character.MAX_CODE_POINT || (point >= 0xD800 && point <= 0xDFFF)) {
                return -1;
            }
            wide++;
        }
        return wide;
    }

    /** Reads UTF-8 if it is that, else Windows-1252. */
    static String decode(byte[] bytes, int from, int to) {
        Charset charset = countWide(bytes, from, to) < 0 ? Charset.forName("windows-1252") : StandardCharsets.UTF_8;
        return new String(bytes, from, to - from, charset);
    }

    /** A value for a message: short, and with no character that a terminal would obey. */
    static String quote(byte[] bytes, int from, int to) {
        return "'"
                + printable(
                        new String(bytes, from, Math.min(to - from, 8 * QUOTED_CHARS), StandardCharsets.UTF_8),
                        QUOTED_CHARS)
                + "'";
    }

    static String printable(String text, int most) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(most).forEach(point -> {
            if (Character.isISOControl(point)) {
                shown.append(String.format("\\u%04x", point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return text.codePointCount(0, text.length()) > most ? shown + "..." : shown.toString();
    }
}
