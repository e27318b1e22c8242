package dev.weir.formats.read;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row and its cells in one pass. A quote opens a cell only at its start, after any spaces. A row whose quotes
 * are broken is cut at its first line end, so that it does not swallow the rows after it.
 */
final class CsvFramer extends Framer {
    private static final int BLOCK = Long.SIZE;

    /** How many cells there are, of which the first {@link Limits#COLUMNS} are kept. */
    int cells;

    /** Each cell's bytes, inside its quotes. */
    int[] starts = new int[2 * BLOCK];

    int[] ends = new int[2 * BLOCK];

    /** Whether a cell has a doubled quote. */
    boolean hasEscapes;

    @Nullable
    String fault;

    private final byte delimiter;
    private final long delimiters;
    private boolean[] escaped = new boolean[2 * BLOCK];

    CsvFramer(byte delimiter) {
        this.delimiter = delimiter;
        delimiters = Words.repeat(delimiter);
    }

    @Override
    int frame(byte[] bytes, int from, int limit, boolean last) {
        int[] cellStarts = starts;
        int[] cellEnds = ends;
        int count = 0;
        int cellStart = from;
        boolean ascii = true;
        for (int at = from; at + BLOCK <= limit && count + BLOCK <= cellEnds.length; at += BLOCK) {
            for (long found = notable(bytes, at); found != 0; found &= found - 1) {
                int index = at + Long.numberOfTrailingZeros(found);
                byte next = bytes[index];
                if (next == delimiter) {
                    cellStarts[count] = cellStart;
                    cellEnds[count++] = index;
                    cellStart = index + 1;
                } else if (next == '\n' || next == '\r') {
                    cellStarts[count] = cellStart;
                    cellEnds[count] = index;
                    cells = count + 1;
                    hasEscapes = false;
                    fault = null;
                    lines = 1;
                    found(bytes, from, index, ascii);
                    return index + 1;
                } else if (next == '"') {
                    return frameByBytes(bytes, from, limit, last);
                } else {
                    ascii &= next >= 0;
                }
            }
        }
        return frameByBytes(bytes, from, limit, last);
    }

    /**
     * A bit for each byte of a block that is a delimiter, past ASCII, or below '#', as line ends and the quote are. With
     * a whole row in one mask, the branches are the same from row to row.
     */
    private long notable(byte[] bytes, int from) {
        long bits = 0;
        for (int at = 0; at < BLOCK; at += Long.BYTES) {
            long word = Words.at(bytes, from + at);
            bits |= Words.pack(Words.equalTo(word, delimiters) | Words.belowOrWide(word, '#')) << at;
        }
        return bits;
    }

    /** Undoubles the quotes of the last row's cells, in place. */
    void unescape(byte[] bytes) {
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

    boolean isEmpty(byte[] bytes, int cell) {
        return Text.skipSpaces(bytes, starts[cell], ends[cell]) == ends[cell];
    }

    private int frameByBytes(byte[] bytes, int from, int limit, boolean last) {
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
                found(bytes, from, at, isAscii(bytes, from, at));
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
        found(bytes, from, at, isAscii(bytes, from, at));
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

    private static boolean isAscii(byte[] bytes, int from, int to) {
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= bytes[at];
        }
        return seen >= 0;
    }
}
