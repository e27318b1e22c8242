package dev.weir.formats.internal.record;

import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;

/** A record is a line. */
public final class LineFramer extends Framer {
    private final boolean hasComments;

    public LineFramer(boolean hasComments) {
        this.hasComments = hasComments;
    }

    @Override
    public int frame(byte[] bytes, int from, int limit, boolean last) {
        long seen = 0;
        int at = from;
        while (at < limit) {
            if (at + Long.BYTES <= limit) {
                long word = Swar.at(bytes, at);
                seen |= word;
                long controls = Swar.below(word, '\r' + 1);
                if (controls == 0) {
                    at += Long.BYTES;
                    continue;
                }
                at += Swar.first(controls);
            }
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                break;
            }
            seen |= bytes[at++];
        }
        lines = at < limit ? 1 : 0;
        if (at == limit && !last) {
            return INCOMPLETE;
        }
        start = from;
        end = at;
        surelyAscii = (seen & Swar.TOP_BITS) == 0;
        int first = Text.skipSpaces(bytes, from, at);
        blank = first == at || (hasComments && bytes[first] == '#');
        return at + lines;
    }
}
