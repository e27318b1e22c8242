package dev.weir.internal.expr;

import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import org.agrona.collections.Long2LongHashMap;

/**
 * SQL's LIKE. The {@code %} signs cut a pattern into parts. The first part must match at the start of the text and the
 * last at its end, and each other part takes its earliest match, so the text is never searched twice.
 *
 * <p>The search is Shift-And (Baeza-Yates and Gonnet), which keeps one bit for each prefix of the part. A character of
 * the text costs one step for every 64 characters of the part, not counting the {@code _} at either end of it.
 */
final class Like implements Kernel {
    // An item of a pattern is one of these two, or a character's bytes. No character has these bytes.
    private static final int ANY_CHARACTER = -1;
    private static final int ANY_TEXT = -2;

    private static final int NO_MATCH = -1;

    private final Vector text;
    private final Vector pattern;
    private final Vector escape;
    private final Vector result;

    /** The pattern that was parsed last, which is usually that of every lane. */
    private byte[] parsed = new byte[0];

    private int parsedLength;
    private int parsedEscape;
    private int[] items = new int[0];
    private int itemCount;

    /** The places in a word of 64 items that hold a given item. A part's words are numbered from its first item. */
    private final Long2LongHashMap places = new Long2LongHashMap(0);

    private long[] placeKeys = new long[0];
    /** For each word, the places that hold {@code _}. */
    private long[] wildPlaces = new long[0];
    /** During a search, bit i says that the text so far ends with the first i + 1 items of the part. */
    private long[] prefixes = new long[0];

    Like(Vector text, Vector pattern, Vector escape, Vector result) {
        this.text = text;
        this.pattern = pattern;
        this.escape = escape;
        this.result = result;
    }

    @Override
    public void compute(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            usePatternOf(lane);
            result.setLong(lane, matches(text.textOffset(lane), Texts.end(text, lane)) ? 1 : 0);
        }
    }

    private boolean matches(int start, int end) {
        int to = endOfPart(0);
        int at = matchAt(start, end, 0, to);
        while (at != NO_MATCH && to < itemCount) {
            int from = to + 1;
            to = endOfPart(from);
            if (to == itemCount) {
                return from == to || endsWith(at, end, from, to);
            }
            at = search(at, end, from, to);
        }
        return at == end;
    }

    private int endOfPart(int from) {
        int to = from;
        while (to < itemCount && items[to] != ANY_TEXT) {
            to++;
        }
        return to;
    }

    /** Returns where the text goes on if the items {@code [from, to)} match right here. */
    private int matchAt(int at, int end, int from, int to) {
        for (int item = from; item < to; item++) {
            if (at == end) {
                return NO_MATCH;
            }
            int width = Utf8.width(text.bytes, at, end);
            if (items[item] != ANY_CHARACTER && items[item] != character(text.bytes, at, width)) {
                return NO_MATCH;
            }
            at += width;
        }
        return at;
    }

    private boolean endsWith(int start, int end, int from, int to) {
        int characters = 0;
        for (int at = start; at < end; at += Utf8.width(text.bytes, at, end)) {
            characters++;
        }
        return matchAt(Texts.skip(text.bytes, start, end, characters - (to - from)), end, from, to) == end;
    }

    /** Returns where the text goes on after the earliest match of the items {@code [from, to)}. */
    private int search(int at, int end, int from, int to) {
        int last = to - 1;
        while (items[last] == ANY_CHARACTER) {
            last--;
        }
        int lastWord = (last - from) / Long.SIZE;
        Arrays.fill(prefixes, 0, lastWord + 1, 0);
        while (at < end) {
            int width = Utf8.width(text.bytes, at, end);
            int character = character(text.bytes, at, width);
            at += width;
            long carry = 1;
            for (int word = 0; word <= lastWord; word++) {
                long longer = prefixes[word] << 1 | carry;
                carry = prefixes[word] >>> 63;
                prefixes[word] = longer == 0
                        ? 0
                        : longer & (wildPlaces[from + word] | places.get(placeKey(from + word, character)));
            }
            if ((prefixes[lastWord] & 1L << (last - from)) != 0) {
                return matchAt(at, end, last + 1, to);
            }
        }
        return NO_MATCH;
    }

    private void usePatternOf(int lane) {
        int start = pattern.textOffset(lane);
        int length = pattern.textLength(lane);
        int escapeWidth = escape.textLength(lane);
        int escapeItem = escapeWidth == 0 ? ANY_TEXT : character(escape.bytes, escape.textOffset(lane), escapeWidth);
        if (escapeItem == parsedEscape
                && Arrays.equals(parsed, 0, parsedLength, pattern.bytes, start, start + length)) {
            return;
        }
        // Clearing the map would cost as much as the longest pattern that it ever held.
        for (int item = 0; item < itemCount; item++) {
            places.remove(placeKeys[item]);
        }
        reserve(length);
        System.arraycopy(pattern.bytes, start, parsed, 0, length);
        parsedLength = length;
        parsedEscape = escapeItem;
        parse();
        notePlaces();
    }

    private void reserve(int length) {
        if (length > parsed.length) {
            int capacity = Math.max(length, 2 * parsed.length);
            parsed = new byte[capacity];
            items = new int[capacity];
            placeKeys = new long[capacity];
            wildPlaces = new long[capacity];
            prefixes = new long[capacity / Long.SIZE + 1];
        }
    }

    /** An escape character at the very end of a pattern stands for itself. */
    private void parse() {
        itemCount = 0;
        boolean escaped = false;
        for (int at = 0; at < parsedLength; ) {
            int width = Utf8.width(parsed, at, parsedLength);
            int character = character(parsed, at, width);
            at += width;
            boolean literal = escaped || character == parsedEscape;
            escaped = !escaped && character == parsedEscape && at < parsedLength;
            if (!literal && (character == '%' || character == '_')) {
                addWildcard(character == '%' ? ANY_TEXT : ANY_CHARACTER);
            } else if (!escaped) {
                items[itemCount++] = character;
            }
        }
    }

    /** Writes {@code %%} as {@code %} and {@code %_} as {@code _%}, so that a searched part starts with a literal. */
    private void addWildcard(int wildcard) {
        if (itemCount == 0 || items[itemCount - 1] != ANY_TEXT) {
            items[itemCount++] = wildcard;
        } else if (wildcard == ANY_CHARACTER) {
            items[itemCount - 1] = ANY_CHARACTER;
            items[itemCount++] = ANY_TEXT;
        }
    }

    private void notePlaces() {
        Arrays.fill(wildPlaces, 0, itemCount, 0);
        for (int item = 0, from = 0; item < itemCount; item++) {
            int word = from + (item - from) / Long.SIZE;
            long place = 1L << (item - from);
            placeKeys[item] = placeKey(word, items[item]);
            if (items[item] == ANY_TEXT) {
                from = item + 1;
            } else if (items[item] == ANY_CHARACTER) {
                wildPlaces[word] |= place;
            } else {
                places.put(placeKeys[item], places.get(placeKeys[item]) | place);
            }
        }
    }

    private static long placeKey(int word, int item) {
        return (long) word << 32 | Integer.toUnsignedLong(item);
    }

    /** A character's bytes as one number, which tells apart even bytes that are not UTF-8. */
    private static int character(byte[] utf8, int at, int width) {
        int bytes = utf8[at] & 0xFF;
        for (int i = 1; i < width; i++) {
            bytes = bytes << 8 | (utf8[at + i] & 0xFF);
        }
        return bytes;
    }
}
