package dev.weir.formats.internal.json;

import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for a well-formed JSON object that has no escapes in its keys or in the values that are read. It leaves
 * the values in place, and allocates nothing. Each parsing method takes an index and returns the one after what it has
 * read, or {@link #NOT_PLAIN} to leave the record to Jackson.
 */
public final class PlainJson {
    static final int NOT_PLAIN = Integer.MAX_VALUE;
    private static final int MOST_DEPTH = 32;

    /** Jackson has limits of its own for longer numbers and keys. */
    private static final int LONGEST_WORD = 500;

    private static final long QUOTES = Swar.repeat('"');
    private static final long BACKSLASHES = Swar.repeat('\\');

    private final JsonPath root;
    private final Extractor values;
    private final JsonShape shape = new JsonShape();

    /** Whether all fields of the last record that was read in full are in the shape. */
    private boolean hasShape;

    PlainJson(JsonPath root, Extractor values) {
        this.root = root;
        this.values = values;
    }

    /** If it returns false, it may have set some values. */
    boolean extract(byte[] text, int from, int to) {
        int at = spaces(text, from, to);
        shape.fields = 0;
        hasShape = at == from;
        boolean isPlain = at < to && text[at] == '{' && spaces(text, object(text, at + 1, to, root, 0), to) == to;
        hasShape &= isPlain && shape.fields > 0;
        return isPlain;
    }

    /**
     * Adds a line to the block if it is ASCII and has the shape of the last record that was extracted, with only
     * strings and numbers as its values. It needs no framer, and returns where the line ends.
     */
    int addLine(byte[] text, int from, int limit, RecordBlock block) {
        int to = Math.min(Math.min(limit, from + Limits.RECORD_BYTES), text.length - Long.BYTES);
        int lane = block.count;
        for (byte[] types : block.types) {
            types[lane] = Extractor.NULL;
        }
        int at = hasShape ? from : NOT_PLAIN;
        for (int field = 0; field < shape.fields; field++) {
            if (at >= to - shape.lengths[field] || !shape.isAt(field, text, at)) {
                return NOT_PLAIN;
            }
            int start = at + shape.lengths[field];
            int quote = text[start] == '"' ? 1 : 0;
            at = quote == 1 ? asciiString(text, start + 1, to) : number(text, start, to);
            JsonPath path = shape.paths[field];
            if (path != null && path.column >= 0) {
                block.types[path.column][lane] = quote == 1 ? Extractor.STRING : Extractor.NUMBER;
                block.starts[path.column][lane] = start + quote;
                block.ends[path.column][lane] = at - quote;
            }
        }
        if (at >= to - 1 || text[at] != '}' || (text[at + 1] != '\n' && text[at + 1] != '\r')) {
            return NOT_PLAIN;
        }
        block.addLanes(1);
        return at + 1;
    }

    private static int asciiString(byte[] text, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long word = Swar.at(text, at);
            long notable = Swar.maybeEqualBelowOrWide(word, QUOTES, ' ') | Swar.equalTo(word, BACKSLASHES);
            if (notable != 0) {
                int end = at + Swar.first(notable);
                return end < to && text[end] == '"' ? end + 1 : NOT_PLAIN;
            }
        }
        return NOT_PLAIN;
    }

    private int object(byte[] text, int from, int to, @Nullable JsonPath path, int depth) {
        int at = spaces(text, from, to);
        if (at < to && text[at] == '}') {
            return at + 1;
        }
        for (int afterValue = from - 1; at < to && text[at] == '"'; ) {
            int afterKey = string(text, at + 1, to, false);
            int colon = spaces(text, afterKey, to);
            if (colon >= to || text[colon] != ':' || afterKey - at > LONGEST_WORD) {
                break;
            }
            JsonPath child = path == null ? null : path.child(text, at + 1, afterKey - 1);
            int start = spaces(text, colon + 1, to);
            hasShape = hasShape && depth == 0 && shape.add(text, afterValue, start, child);
            afterValue = value(text, start, to, child, depth);
            at = spaces(text, afterValue, to);
            if (at >= to || text[at] != ',') {
                return at < to && text[at] == '}' ? at + 1 : NOT_PLAIN;
            }
            at = spaces(text, at + 1, to);
        }
        return NOT_PLAIN;
    }

    private int array(byte[] text, int from, int to, int depth) {
        int at = spaces(text, from, to);
        if (at < to && text[at] == ']') {
            return at + 1;
        }
        while (true) {
            at = spaces(text, value(text, at, to, null, depth), to);
            if (at >= to || text[at] != ',') {
                return at < to && text[at] == ']' ? at + 1 : NOT_PLAIN;
            }
            at = spaces(text, at + 1, to);
        }
    }

    private int value(byte[] text, int at, int to, @Nullable JsonPath path, int depth) {
        if (at >= to) {
            return NOT_PLAIN;
        }
        int column = path == null ? -1 : path.column;
        byte first = text[at];
        boolean isString = first == '"';
        int end;
        byte type = Extractor.STRING;
        if (isString) {
            end = string(text, at + 1, to, column < 0);
        } else if (first <= '9') {
            type = Extractor.NUMBER;
            end = number(text, at, to);
        } else if (first == '{' || first == '[') {
            end = structure(text, at, to, path, depth + 1);
        } else {
            type = first == 'n' ? Extractor.NULL : Extractor.BOOLEAN;
            end = word(text, at, to, first == 'n' ? "null" : first == 't' ? "true" : "false");
        }
        if (column >= 0 && end != NOT_PLAIN) {
            values.set(column, type, isString ? at + 1 : at, isString ? end - 1 : end);
        }
        return end;
    }

    private int structure(byte[] text, int at, int to, @Nullable JsonPath path, int depth) {
        if (depth > MOST_DEPTH) {
            return NOT_PLAIN;
        }
        return text[at] == '{'
                ? object(text, at + 1, to, path, depth)
                : path != null && path.hasIndex ? NOT_PLAIN : array(text, at + 1, to, depth);
    }

    /** In a string that nobody reads, a simple escape does no harm. */
    private static int string(byte[] text, int from, int to, boolean isUnread) {
        int at = from;
        while (at < to) {
            if (at + Long.BYTES <= text.length) {
                long word = Swar.at(text, at);
                long notable = Swar.equalTo(word, QUOTES) | Swar.equalTo(word, BACKSLASHES) | Swar.below(word, ' ');
                at += notable == 0 ? Long.BYTES : Swar.first(notable);
                if (notable == 0 || at >= to) {
                    continue;
                }
            }
            byte next = text[at++];
            if (next == '"') {
                return at;
            }
            if (next == '\\' ? !isUnread || at == to || "\"\\/bfnrt".indexOf(text[at++]) < 0 : (next & 0xFF) < ' ') {
                break;
            }
        }
        return NOT_PLAIN;
    }

    private static int number(byte[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int at = digits(text, first, to);
        if (at == NOT_PLAIN || (text[first] == '0' && at > first + 1)) {
            return NOT_PLAIN;
        }
        at = at < to && text[at] == '.' ? digits(text, at + 1, to) : at;
        if (at < to && (text[at] | 0x20) == 'e') {
            at = digits(text, at + 1 < to && (text[at + 1] == '-' || text[at + 1] == '+') ? at + 2 : at + 1, to);
        }
        return at - from > LONGEST_WORD ? NOT_PLAIN : at;
    }

    private static int digits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && Text.isDigit(text[at])) {
            at++;
        }
        return at == from ? NOT_PLAIN : at;
    }

    private static int word(byte[] text, int from, int to, String word) {
        for (int i = 0; i < word.length(); i++) {
            if (from + i == to || text[from + i] != word.charAt(i)) {
                return NOT_PLAIN;
            }
        }
        return from + word.length();
    }

    private static int spaces(byte[] text, int from, int to) {
        int at = from;
        while (at < to
                && text[at] <= ' '
                && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t')) {
            at++;
        }
        return at;
    }
}
