package dev.weir.formats.internal.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Small questions about a range of bytes. */
public final class Text {
    private static final int QUOTED_CHARS = 80;

    private Text() {}

    public static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    public static boolean isSpace(byte character) {
        return (character & 0xFF) <= ' ';
    }

    public static int skipSpaces(byte[] bytes, int from, int to) {
        while (from < to && isSpace(bytes[from])) {
            from++;
        }
        return from;
    }

    public static int trimEnd(byte[] bytes, int from, int to) {
        while (to > from && isSpace(bytes[to - 1])) {
            to--;
        }
        return to;
    }

    public static boolean equalsIgnoreCase(byte[] bytes, int from, int to, String lowerCase) {
        return to - from == lowerCase.length() && startsWithIgnoreCase(bytes, from, to, lowerCase);
    }

    public static boolean startsWithIgnoreCase(byte[] bytes, int from, int to, String lowerCase) {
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
    public static boolean meansNull(byte[] bytes, int from, int to) {
        return from == to
                || equalsIgnoreCase(bytes, from, to, "-")
                || equalsIgnoreCase(bytes, from, to, "na")
                || equalsIgnoreCase(bytes, from, to, "n/a")
                || equalsIgnoreCase(bytes, from, to, "nan")
                || equalsIgnoreCase(bytes, from, to, "null");
    }

    public static boolean isAscii(byte[] bytes, int from, int to) {
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= bytes[at];
        }
        return seen >= 0;
    }

    /** Reads UTF-8 if it is that, else Windows-1252. */
    public static String decode(byte[] bytes, int from, int to) {
        Charset charset = isAscii(bytes, from, to) || new Utf8Check().passes(bytes, from, to)
                ? StandardCharsets.UTF_8
                : Charset.forName("windows-1252");
        return new String(bytes, from, to - from, charset);
    }

    /** A value for a message: short, and with no character that a terminal would obey. */
    public static String quote(byte[] bytes, int from, int to) {
        return "'"
                + printable(
                        new String(bytes, from, Math.min(to - from, 8 * QUOTED_CHARS), StandardCharsets.UTF_8),
                        QUOTED_CHARS)
                + "'";
    }

    public static String printable(String text, int most) {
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
