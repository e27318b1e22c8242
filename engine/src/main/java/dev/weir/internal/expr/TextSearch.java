package dev.weir.internal.expr;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** The functions that look for one text in another. */
final class TextSearch {
    /** A replacement may grow a text to this many bytes. Beyond that the value is bad, so that no event can fill the heap. */
    static final int MOST_GROWN_BYTES = 1 << 20;

    private final Vector text;
    private final Vector sought;
    private final Vector result;

    TextSearch(Vector text, Vector sought, Vector result) {
        this.text = text;
        this.sought = sought;
        this.result = result;
    }

    Kernel startsWith() {
        return Kernel.perLane(lane -> {
            boolean fits = sought.textLength(lane) <= text.textLength(lane);
            result.setLong(
                    lane,
                    fits && isAt(text.textOffset(lane), sought.textOffset(lane), sought.textLength(lane)) ? 1 : 0);
        });
    }

    Kernel contains() {
        return Kernel.perLane(lane ->
                result.setLong(lane, sought.textLength(lane) == 0 || find(lane, text.textOffset(lane)) >= 0 ? 1 : 0));
    }

    Kernel replace(Vector replacement) {
        return Kernel.perLane(lane -> replace(lane, replacement));
    }

    Kernel splitPart(Vector number) {
        return Kernel.perLane(lane -> {
            long part = number.values[lane];
            splitPart(lane, part < 0 ? part + 1 + countParts(lane) : part);
        });
    }

    /** The sought text holds the characters to take off. */
    Kernel trim() {
        return Kernel.perLane(lane -> {
            int from = text.textOffset(lane);
            int end = Texts.end(text, lane);
            while (from < end && isSought(lane, from, Utf8.width(text.bytes, from, end))) {
                from += Utf8.width(text.bytes, from, end);
            }
            while (from < end && isSought(lane, lastCharacter(from, end), end - lastCharacter(from, end))) {
                end = lastCharacter(from, end);
            }
            result.setText(lane, text.bytes, from, end - from);
        });
    }

    private void replace(int lane, Vector replacement) {
        int step = sought.textLength(lane);
        long matches = step == 0 ? 0 : countParts(lane) - 1;
        long length = text.textLength(lane) + matches * (replacement.textLength(lane) - step);
        if (length > Math.max(MOST_GROWN_BYTES, text.textLength(lane))) {
            result.setBad(lane, Vector.FAILED_CAST);
            return;
        }
        result.reserve((int) length);
        int written = result.used;
        int from = text.textOffset(lane);
        for (; matches > 0; matches--) {
            int found = find(lane, from);
            written = write(text, from, found - from, written);
            written = write(replacement, replacement.textOffset(lane), replacement.textLength(lane), written);
            from = found + step;
        }
        write(text, from, Texts.end(text, lane) - from, written);
        result.takeText(lane, (int) length);
    }

    private int write(Vector source, int from, int length, int at) {
        System.arraycopy(source.bytes, from, result.bytes, at, length);
        return at + length;
    }

    private void splitPart(int lane, long number) {
        int from = text.textOffset(lane);
        for (long part = 1; part <= number; part++) {
            int end = endOfPart(lane, from);
            if (part == number) {
                result.setText(lane, text.bytes, from, end - from);
                return;
            } else if (end == Texts.end(text, lane)) {
                break;
            }
            from = end + sought.textLength(lane);
        }
        result.takeText(lane, 0);
    }

    private int countParts(int lane) {
        int parts = 1;
        for (int end = endOfPart(lane, text.textOffset(lane)); end < Texts.end(text, lane); parts++) {
            end = endOfPart(lane, end + sought.textLength(lane));
        }
        return parts;
    }

    /** With an empty separator each character is a part. */
    private int endOfPart(int lane, int from) {
        if (sought.textLength(lane) == 0) {
            return Texts.skip(text.bytes, from, Texts.end(text, lane), 1);
        }
        int found = find(lane, from);
        return found < 0 ? Texts.end(text, lane) : found;
    }

    /** Where the sought text, which is not empty, next starts; or -1. */
    private int find(int lane, int from) {
        int start = sought.textOffset(lane);
        int length = sought.textLength(lane);
        int last = Texts.end(text, lane) - length;
        for (int at = from; at <= last; at++) {
            at = ByteArrays.indexOf(text.bytes, at, last + 1, sought.bytes[start]);
            if (at <= last && (length == 1 || isAt(at, start, length))) {
                return at;
            }
        }
        return -1;
    }

    private boolean isSought(int lane, int at, int width) {
        int end = Texts.end(sought, lane);
        for (int each = sought.textOffset(lane); each < end; each += Utf8.width(sought.bytes, each, end)) {
            if (Utf8.width(sought.bytes, each, end) == width && isAt(at, each, width)) {
                return true;
            }
        }
        return false;
    }

    private int lastCharacter(int from, int end) {
        for (int width = 2; width <= Math.min(4, end - from); width++) {
            if (Utf8.width(text.bytes, end - width, end) == width) {
                return end - width;
            }
        }
        return end - 1;
    }

    private boolean isAt(int at, int soughtAt, int length) {
        return Arrays.equals(text.bytes, at, at + length, sought.bytes, soughtAt, soughtAt + length);
    }
}
