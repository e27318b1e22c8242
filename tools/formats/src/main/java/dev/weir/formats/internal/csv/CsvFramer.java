package dev.weir.formats.internal.csv;

import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds any row and its cells in one pass. A quote opens a cell only at its start, after any spaces. A row whose quotes
 * are broken is cut at its first line end, so that it does not swallow the rows after it.
 */
public final class CsvFramer extends Framer {
    private static final int FIRST_CELLS = 16;

    /** How many cells there are, of which the first {@link Limits#COLUMNS} are kept. */
    public int cells;

    /** Each cell's bytes, inside its quotes. */
    public int[] starts = new int[FIRST_CELLS];

    public int[] ends = new int[FIRST_CELLS];

    /** Whether a cell has a doubled quote. */
    boolean hasEscapes;

    @Nullable
    public String fault;

    private final byte delimiter;
    private boolean[] escaped = new boolean[FIRST_CELLS];

    private final @Nullable Asides asides;

    public CsvFramer(byte delimiter) {
        this(delimiter, null);
    }

    public CsvFramer(byte delimiter, @Nullable Asides asides) {
        this.asides = asides;
        this.delimiter = delimiter;
    }

    /** Undoubles the quotes of the last row's cells, in place. */
    public void unescape(byte[] bytes) {
        for (int cell = 0; hasEscapes && cell < Math.min(cells, Limits.COLUMNS); cell++) {
            if (escaped[cell]) {
                int written = starts[cell];
                int at = written;
                while (at < ends[cell]) {
                    byte next = bytes[at];
                    bytes[written++] = next;
                    at += next == '"' ? 2 : 1;
                }
                ends[cell] = written;
            }
        }
    }

    public boolean isEmpty(byte[] bytes, int cell) {
        return Text.skipSpaces(bytes, starts[cell], ends[cell]) == ends[cell];
    }

    @Override
    public int frame(byte[] bytes, int from, int limit, boolean last) {
        int next = frameRow(bytes, from, limit, last);
        aside = next == INCOMPLETE || blank || asides == null ? null : asides.kindOf(bytes, this);
        if (Asides.TOTAL.equals(aside) && Text.skipSpaces(bytes, next, limit) < limit) {
            aside = null;
        } else if (Asides.TOTAL.equals(aside) && !last) {
            return INCOMPLETE;
        }
        blank |= aside != null;
        return next;
    }

    private int frameRow(byte[] bytes, int from, int limit, boolean last) {
        cells = 0;
        lines = 0;
        hasEscapes = false;
        fault = null;
        int at = from;
        while (true) {
            int first = skipPadding(bytes, at, limit);
            if (first < limit && bytes[first] == '"') {
                int close = closingQuote(bytes, first + 1, limit);
                if (close == limit) {
                    boolean hopeless = last || limit - from > Limits.RECORD_BYTES;
                    return hopeless ? broken(bytes, from, limit, last, "a quote is never closed") : INCOMPLETE;
                }
                at = skipPadding(bytes, close + 1, limit);
                if (at < limit && !endsCell(bytes[at])) {
                    return broken(bytes, from, limit, last, "cell " + cells + " goes on after its closing quote");
                }
            } else {
                int cellStart = at;
                while (at < limit && !endsCell(bytes[at])) {
                    at++;
                }
                keep(cellStart, at, false);
            }
            if (at == limit && !last) {
                return INCOMPLETE;
            }
            if (at == limit || bytes[at] != delimiter) {
                lines += at < limit ? 1 : 0;
                found(bytes, from, at, Text.isAscii(bytes, from, at));
                return Math.min(at + 1, limit);
            }
            at++;
        }
    }

    /** Keeps a quoted cell, and returns where its closing quote is, or else the limit. */
    private int closingQuote(byte[] bytes, int from, int limit) {
        boolean doubled = false;
        int at = from;
        for (; at < limit; at++) {
            if (bytes[at] == '"') {
                if (at + 1 == limit || bytes[at + 1] != '"') {
                    break;
                }
                doubled = true;
                at++;
            } else if (bytes[at] == '\r' || (bytes[at] == '\n' && bytes[at - 1] != '\r')) {
                lines++;
            }
        }
        keep(from, at, doubled);
        return at;
    }

    private int broken(byte[] bytes, int from, int limit, boolean last, String why) {
        int at = from;
        while (at < limit && bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        if (at == limit && !last) {
            return INCOMPLETE;
        }
        fault = why;
        cells = 0;
        lines = at < limit ? 1 : 0;
        found(bytes, from, at, Text.isAscii(bytes, from, at));
        return at + lines;
    }

    private void keep(int from, int to, boolean doubled) {
        if (cells < Limits.COLUMNS) {
            if (cells == ends.length) {
                starts = Arrays.copyOf(starts, 2 * cells);
                ends = Arrays.copyOf(ends, 2 * cells);
                escaped = Arrays.copyOf(escaped, 2 * cells);
            }
            starts[cells] = from;
            ends[cells] = to;
            escaped[cells] = doubled;
            hasEscapes |= doubled;
        } else if (to > from && fault == null) {
            fault = "the row has more than " + Limits.COLUMNS + " cells";
        }
        cells++;
    }

    private void found(byte[] bytes, int from, int to, boolean ascii) {
        start = from;
        end = to;
        surelyAscii = ascii;
        blank = fault == null && isEmpty(bytes, 0);
        for (int cell = 1; blank && cell < Math.min(cells, Limits.COLUMNS); cell++) {
            blank = isEmpty(bytes, cell);
        }
    }

    private boolean endsCell(byte next) {
        return next == delimiter || next == '\n' || next == '\r';
    }

    private int skipPadding(byte[] bytes, int at, int limit) {
        while (at < limit && bytes[at] == ' ' && delimiter != ' ') {
            at++;
        }
        return at;
    }
}
