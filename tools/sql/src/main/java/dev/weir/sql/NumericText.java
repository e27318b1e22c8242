package dev.weir.sql;

import org.jspecify.annotations.Nullable;

/** Recognises a number in text, without allocating. */
final class NumericText {
    private static final int MAX_CHARS = 200;
    private static final int MAX_EXPONENT_DIGITS = 2;

    private NumericText() {}

    static boolean test(@Nullable CharSequence text) {
        if (text == null || text.length() > MAX_CHARS) {
            return false;
        }
        int start = afterSign(text, afterSpaces(text, 0));
        int end = afterDigits(text, start);
        int digits = end - start;
        if (at(text, end) == '.') {
            end = afterDigits(text, end + 1);
            digits = end - start - 1;
        }
        if (at(text, end) == 'e' || at(text, end) == 'E') {
            int exponent = afterSign(text, end + 1);
            end = afterDigits(text, exponent);
            if (end == exponent || end - exponent > MAX_EXPONENT_DIGITS) {
                return false;
            }
        }
        return digits > 0 && afterSpaces(text, end) == text.length();
    }

    private static int afterSign(CharSequence text, int index) {
        return at(text, index) == '-' || at(text, index) == '+' ? index + 1 : index;
    }

    private static int afterDigits(CharSequence text, int from) {
        int index = from;
        while (at(text, index) >= '0' && at(text, index) <= '9') {
            index++;
        }
        return index;
    }

    private static int afterSpaces(CharSequence text, int from) {
        int index = from;
        while (at(text, index) == ' ') {
            index++;
        }
        return index;
    }

    private static char at(CharSequence text, int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }
}
