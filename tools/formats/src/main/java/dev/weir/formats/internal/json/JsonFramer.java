package dev.weir.formats.internal.json;

import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.text.Text;

/** A record is a JSON value over any number of lines. The brackets and commas of an enclosing array are passed over. */
public final class JsonFramer extends Framer {
    private boolean inArray;

    // Where the search for a value's end stood when the bytes ran out.
    private int openBrackets;
    private boolean endedInString;
    private boolean endedInEscape;

    public JsonFramer(boolean inArray) {
        this.inArray = inArray;
    }

    @Override
    public int frame(byte[] bytes, int from, int limit, boolean last) {
        lines = 0;
        int at = from;
        boolean open = inArray;
        for (; at < limit; at++) {
            byte next = bytes[at];
            if (next == (open ? ']' : '[')) {
                open = !open;
            } else if (next != ',' && !Text.isSpace(next)) {
                break;
            }
            lines += next == '\n' ? 1 : 0;
        }
        start = at;
        linesBefore = lines;
        blank = at == limit;
        openBrackets = 0;
        endedInString = false;
        end = blank ? at : endOfValue(bytes, at, at, limit);
        if (end == INCOMPLETE && !last && start > from) {
            // What comes before the value is passed over by itself, so that it does not count towards its length.
            blank = true;
            lines = linesBefore;
            end = start;
        }
        return finish(open, limit, last);
    }

    @Override
    public int skipRest(byte[] bytes, int from, int limit, boolean last) {
        boolean isEscaped = endedInEscape && from < limit && bytes[from] >= ' ';
        end = from == limit ? INCOMPLETE : endOfValue(bytes, -1, isEscaped ? from + 1 : from, limit);
        return finish(inArray, limit, last);
    }

    private int finish(boolean open, int limit, boolean last) {
        if (end == INCOMPLETE && !last) {
            return INCOMPLETE;
        }
        // A value that is cut off is reported as malformed, which says enough.
        inArray = open && end != INCOMPLETE;
        end = end == INCOMPLETE ? limit : end;
        return end;
    }

    @Override
    public boolean expectsMore() {
        return inArray;
    }

    /** @param first where the value begins, or -1 if that is before these bytes */
    private int endOfValue(byte[] bytes, int first, int from, int limit) {
        int depth = openBrackets;
        int seen = 0;
        boolean inString = endedInString;
        endedInEscape = false;
        surelyAscii = false;
        for (int at = from; at < limit; at++) {
            byte next = bytes[at];
            seen |= next;
            if (next == '"') {
                inString = !inString;
            } else if (inString && next != '\n') {
                endedInEscape = next == '\\' && at + 1 == limit;
                at += next == '\\' && at + 1 < limit && bytes[at + 1] >= ' ' ? 1 : 0;
            } else if (depth == 0 && at > first && (next == ',' || next == ']' || next == '\n' || next == '\r')) {
                return at;
            } else if (next == '\n') {
                inString = false; // no string holds a line end, so a lost quote spoils only its own record
                lines++;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth <= 0) {
                surelyAscii = seen >= 0;
                return at + 1;
            }
        }
        openBrackets = depth;
        endedInString = inString;
        return INCOMPLETE;
    }

    @Override
    public void rewind(boolean expectedMore) {
        inArray = expectedMore;
    }
}
