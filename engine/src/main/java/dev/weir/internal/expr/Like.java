package dev.weir.internal.expr;

import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;

/**
 * SQL's LIKE. A mismatch goes back only to the latest {@code %}, so the time is at most the product of the two lengths.
 * An escape character at the very end of a pattern stands for itself.
 */
final class Like implements Kernel {
    private final Vector text;
    private final Vector pattern;
    private final Vector escape;
    private final Vector result;

    Like(Vector text, Vector pattern, Vector escape, Vector result) {
        this.text = text;
        this.pattern = pattern;
        this.escape = escape;
        this.result = result;
    }

    @Override
    public void compute(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            result.setLong(lane, matches(lane) ? 1 : 0);
        }
    }

    private boolean matches(int lane) {
        int textAt = text.textOffset(lane);
        int textEnd = Texts.end(text, lane);
        int patternAt = pattern.textOffset(lane);
        int patternEnd = Texts.end(pattern, lane);
        int textRetry = -1;
        int patternRetry = -1;
        while (textAt < textEnd) {
            int width = Utf8.width(text.bytes, textAt, textEnd);
            if (isWildcard('%', patternAt, lane)) {
                patternRetry = ++patternAt;
                textRetry = textAt;
                continue;
            }
            int next = patternAt < patternEnd ? afterCharacter(textAt, width, patternAt, lane) : -1;
            if (next >= 0) {
                patternAt = next;
                textAt += width;
            } else if (patternRetry < 0) {
                return false;
            } else {
                textRetry += Utf8.width(text.bytes, textRetry, textEnd);
                textAt = textRetry;
                patternAt = patternRetry;
            }
        }
        while (isWildcard('%', patternAt, lane)) {
            patternAt++;
        }
        return patternAt == patternEnd;
    }

    /** Where the pattern goes on if its next item matches this character of the text, else -1. */
    private int afterCharacter(int textAt, int width, int patternAt, int lane) {
        if (isWildcard('_', patternAt, lane)) {
            return patternAt + 1;
        }
        int literal = isEscape(patternAt, lane) ? patternAt + escape.textLength(lane) : patternAt;
        boolean same = Utf8.width(pattern.bytes, literal, Texts.end(pattern, lane)) == width
                && patternHas(literal, text.bytes, textAt, width);
        return same ? literal + width : -1;
    }

    private boolean isWildcard(char wildcard, int patternAt, int lane) {
        return patternAt < Texts.end(pattern, lane)
                && pattern.bytes[patternAt] == wildcard
                && (escape.textLength(lane) == 0 || escape.bytes[escape.textOffset(lane)] != wildcard);
    }

    private boolean isEscape(int patternAt, int lane) {
        int width = escape.textLength(lane);
        return width > 0
                && patternAt + width < Texts.end(pattern, lane)
                && patternHas(patternAt, escape.bytes, escape.textOffset(lane), width);
    }

    private boolean patternHas(int patternAt, byte[] character, int at, int width) {
        for (int i = 0; i < width; i++) {
            if (pattern.bytes[patternAt + i] != character[at + i]) {
                return false;
            }
        }
        return true;
    }
}
