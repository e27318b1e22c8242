package dev.weir.formats.internal.json;

import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the bytes before each value of the last object: the key and its punctuation. Most records have the same
 * keys in the same order, so comparing these bytes replaces parsing them.
 */
final class JsonShape {
    private static final int MOST_FIELDS = 64;
    private static final int WORDS = 4;

    int fields;
    final int[] lengths = new int[MOST_FIELDS];
    final @Nullable JsonPath[] paths = new JsonPath[MOST_FIELDS];
    private final long[] words = new long[MOST_FIELDS * WORDS];

    /** Adds a field, and returns whether it fitted. */
    boolean add(byte[] text, int from, int to, @Nullable JsonPath path) {
        if (fields == MOST_FIELDS
                || to - from > WORDS * Long.BYTES
                || to + Long.BYTES > text.length
                || !Text.isAscii(text, from, to)) {
            return false;
        }
        for (int at = from; at < to; at += Long.BYTES) {
            words[fields * WORDS + (at - from) / Long.BYTES] = first(Swar.at(text, at), to - at);
        }
        lengths[fields] = to - from;
        paths[fields++] = path;
        return true;
    }

    /** Whether the field's key and punctuation are at this place. The array must have eight more bytes after them. */
    boolean isAt(int field, byte[] text, int from) {
        int length = lengths[field];
        int word = field * WORDS;
        long difference = first(Swar.at(text, from), length) ^ words[word];
        for (int done = Long.BYTES; done < length; done += Long.BYTES) {
            difference |= first(Swar.at(text, from + done), length - done) ^ words[++word];
        }
        return difference == 0;
    }

    private static long first(long word, int bytes) {
        return word << (Byte.SIZE * Math.max(0, Long.BYTES - bytes));
    }
}
