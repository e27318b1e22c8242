package dev.weir.formats.read;

/** A record is a JSON value over any number of lines. The brackets and commas of an enclosing array are passed over. */
final class JsonFramer extends Framer {
    private boolean inArray;

    JsonFramer(boolean inArray) {
        this.inArray = inArray;
    }

    @Override
    int frame(byte[] bytes, int from, int limit, boolean last) {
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
        end = blank ? at : endOfValue(bytes, at, limit);
        if (end == INCOMPLETE && !last) {
            return INCOMPLETE;
        }
        // A value that is cut off is reported as malformed, which says enough.
        inArray = open && end != INCOMPLETE;
        end = end == INCOMPLETE ? limit : end;
        return end;
    }

    @Override
    boolean expectsMore() {
        return inArray;
    }

    private int endOfValue(byte[] bytes, int from, int limit) {
        int depth = 0;
        int seen = 0;
        boolean inString = false;
        surelyAscii = false;
        for (int at = from; at < limit; at++) {
            byte next = bytes[at];
            seen |= next;
            if (next == '"') {
                inString = !inString;
            } else if (inString && next != '\n') {
                at += next == '\\' && at + 1 < limit && bytes[at + 1] >= ' ' ? 1 : 0;
            } else if (depth == 0 && at > from && (next == ',' || next == ']' || next == '\n' || next == '\r')) {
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
        return INCOMPLETE;
    }
}
