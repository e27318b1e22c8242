package dev.weir.formats.internal.csv;

import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.text.Utf8Check;

/**
 * Finds a run of plain CSV rows and their cells, 64 bytes at a time. A plain row has no quote, has as many cells as the
 * header, and is not blank. The run ends before any other row, which is left to {@link CsvFramer} and its rules.
 */
public final class PlainRows {
    private static final int STEP = Long.SIZE;
    private static final int MOST_CELLS = 8 << 10;

    private final byte delimiter;
    private final long delimiters;
    private final int width;
    private final Asides asides;
    private final Utf8Check utf8 = new Utf8Check();
    private final int[] rowStarts;

    /** Where each cell ends, row after row. */
    private final int[] cellEnds;

    public PlainRows(byte delimiter, int width, int mostRows, Asides asides) {
        this.asides = asides;
        this.delimiter = delimiter;
        this.width = width;
        delimiters = Swar.repeat(delimiter);
        int rows = Math.min(mostRows, 1 + MOST_CELLS / width);
        rowStarts = new int[rows + 1];
        cellEnds = new int[rows * width];
    }

    /**
     * Returns how many rows it found.
     *
     * @param isUtf8 whether the file is known to be UTF-8; until then, a row past ASCII is not plain
     */
    public int find(byte[] bytes, int from, int limit, int mostRows, boolean isUtf8) {
        int wanted = Math.min(mostRows, rowStarts.length - 1);
        int[] ends = cellEnds;
        int rows = 0;
        int cell = 0;
        int lastCell = width - 1;
        int rowStart = from;
        boolean ascii = true;
        rowStarts[0] = from;
        for (int at = from; at + STEP <= limit; at += STEP) {
            for (long found = notable(bytes, at); found != 0; found &= found - 1) {
                int index = at + Long.numberOfTrailingZeros(found);
                byte next = bytes[index];
                if (next == delimiter && cell < lastCell) {
                    ends[cell++] = index;
                } else if (next == delimiter || next == '"') {
                    return rows;
                } else if (next != '\n' && next != '\r') {
                    ascii &= next >= 0;
                } else if (index >= rowStart) { // Otherwise it is the line feed after a row's carriage return.
                    if (cell < lastCell
                            || index - rowStart > Limits.RECORD_BYTES
                            || isBlank(bytes, rowStart, index)
                            || asides.mayBe(bytes, rowStart, index, limit)
                            || !(ascii || (isUtf8 && utf8.passes(bytes, rowStart, index)))) {
                        return rows;
                    }
                    ends[cell++] = index;
                    lastCell += width;
                    ascii = true;
                    rowStart = index + (next == '\r' && index + 1 < limit && bytes[index + 1] == '\n' ? 2 : 1);
                    rowStarts[++rows] = rowStart;
                    if (rows == wanted) {
                        return rows;
                    }
                }
            }
        }
        return rows;
    }

    public int rowStart(int row) {
        return rowStarts[row];
    }

    /** Where a row's line end is. */
    public int rowEnd(int row) {
        return cellEnd(row, width - 1);
    }

    int cellStart(int row, int place) {
        return place == 0 ? rowStarts[row] : cellEnd(row, place - 1) + 1;
    }

    int cellEnd(int row, int place) {
        return cellEnds[row * width + place];
    }

    /** A bit for each of 64 bytes that may be a delimiter, a line end, a quote or past ASCII. */
    private long notable(byte[] bytes, int from) {
        long bits = 0;
        for (int at = 0; at < STEP; at += Long.BYTES) {
            long word = Swar.at(bytes, from + at);
            bits |= Swar.pack(Swar.maybeEqualBelowOrWide(word, delimiters, '"' + 1)) << at;
        }
        return bits;
    }

    private boolean isBlank(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == delimiter || Text.isSpace(bytes[at]))) {
            at++;
        }
        return at == to;
    }
}
