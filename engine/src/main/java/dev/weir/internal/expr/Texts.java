package dev.weir.internal.expr;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;

/** The functions that give text. A byte that is not UTF-8 counts as one character, and is kept as it is. */
final class Texts {
    private Texts() {}

    static Kernel lower(Vector text, Vector result) {
        return Kernel.perLane(lane -> changeCase(false, text, result, lane));
    }

    static Kernel upper(Vector text, Vector result) {
        return Kernel.perLane(lane -> changeCase(true, text, result, lane));
    }

    /** As in standard SQL, positions before the first count towards the length, and hold nothing. */
    static Kernel substring(Vector text, Vector start, Vector length, Vector result) {
        return Kernel.perLane(lane -> {
            long first = Math.max(start.values[lane], 1);
            long count = Times.minus(Times.plus(start.values[lane], length.values[lane]), first);
            int end = end(text, lane);
            int from = skip(text.bytes, text.textOffset(lane), end, first - 1);
            result.setText(lane, text.bytes, from, skip(text.bytes, from, end, count) - from);
        });
    }

    static Kernel concat(Vector[] parts, Vector result) {
        return Kernel.perLane(lane -> {
            int length = 0;
            for (Vector part : parts) {
                int added = part.textLength(lane);
                result.reserve(Math.addExact(length, added));
                System.arraycopy(part.bytes, part.textOffset(lane), result.bytes, result.used + length, added);
                length += added;
            }
            result.takeText(lane, length);
        });
    }

    static Kernel length(Vector text, Vector result) {
        return Kernel.perLane(lane -> {
            int end = end(text, lane);
            int plain = ByteArrays.skipAsciiWords(text.bytes, text.textOffset(lane), end);
            int characters = plain - text.textOffset(lane);
            for (int at = plain; at < end; at += Utf8.width(text.bytes, at, end)) {
                characters++;
            }
            result.setLong(lane, characters);
        });
    }

    static int end(Vector text, int lane) {
        return text.textOffset(lane) + text.textLength(lane);
    }

    static void set(Vector result, int lane, CharSequence text) {
        result.reserve(Utf8.MAX_BYTES_PER_CHAR * text.length());
        result.takeText(lane, Utf8.encode(text, result.bytes, result.used) - result.used);
    }

    static int skip(byte[] utf8, int at, int end, long characters) {
        for (; characters > 0 && at < end; characters--) {
            at += Utf8.width(utf8, at, end);
        }
        return at;
    }

    private static void changeCase(boolean upper, Vector text, Vector result, int lane) {
        // A character of two bytes can become one of three.
        result.reserve(2 * text.textLength(lane));
        byte[] utf8 = text.bytes;
        int end = end(text, lane);
        int written = result.used;
        int at = text.textOffset(lane);
        while (at < end) {
            int width = Utf8.width(utf8, at, end);
            int original = Utf8.codePoint(utf8, at, width);
            int changed = upper ? Character.toUpperCase(original) : Character.toLowerCase(original);
            if (changed != original) {
                written = Utf8.encode(changed, result.bytes, written);
            } else {
                for (int i = 0; i < width; i++) {
                    result.bytes[written++] = utf8[at + i];
                }
            }
            at += width;
        }
        result.takeText(lane, written - result.used);
    }
}
