package dev.weir.formats.write;

import dev.weir.Expr;
import dev.weir.Row;
import org.jspecify.annotations.Nullable;

/**
 * Aligned columns. Rows are held until the engine has no more for now, so that the columns can fit them. If a later
 * row needs a wider column, the header is shown again.
 */
final class TableEncoder implements Encoder<Row> {
    private static final int MOST_HELD_CELLS = 8192;
    private static final int MOST_HELD_BYTES = 1 << 20;
    /** A longer cell is shown whole, but does not widen its column. */
    private static final int MOST_WIDTH = 60;

    private static final int GAP = 2;

    private final CellFormatter cells;
    private final boolean adapts;
    private final int[] leastWidths;
    private final int[] widths;
    private final Held header;
    private final Held rows;
    private boolean headerDue;
    private boolean headerShown;

    /** @param adapts whether columns widen to fit the rows. If not, a row's bytes depend on that row alone */
    TableEncoder(CellFormatter cells, boolean adapts) {
        this.cells = cells;
        this.adapts = adapts;
        widths = new int[cells.count()];
        header = new Held(widths.length);
        rows = new Held(MOST_HELD_CELLS + widths.length);
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(header.add(OutputBuffer.of(cells.name(i))), usualWidth(cells.expr(i)));
        }
        leastWidths = widths.clone();
    }

    @Override
    public void begin(OutputBuffer out) {
        // A table looks the same whether or not this run wrote the ones before it.
        System.arraycopy(leastWidths, 0, widths, 0, widths.length);
        headerDue = true;
        headerShown = false;
        release(out, !adapts);
    }

    @Override
    public void add(Row row, OutputBuffer out) {
        for (int i = 0; i < widths.length; i++) {
            cells.read(row, i);
            int width = rows.add(cells.text);
            if (adapts && width > widths[i] && width <= MOST_WIDTH) {
                widths[i] = headerShown ? width + GAP : width;
                headerDue = true;
            }
        }
        if (rows.count >= MOST_HELD_CELLS || rows.text.length() >= MOST_HELD_BYTES) {
            release(out, false);
        }
    }

    @Override
    public void release(OutputBuffer out, boolean last) {
        if (headerDue && (last || rows.count > 0)) {
            out.repeat('\n', headerShown ? 1 : 0);
            layOut(header, out);
            for (int i = 0; i < widths.length; i++) {
                out.repeat(' ', i == 0 ? 0 : GAP);
                out.repeat('-', widths[i]);
            }
            out.add('\n');
            headerDue = false;
            headerShown = true;
        }
        layOut(rows, out);
        rows.count = 0;
        rows.text.clear();
    }

    private void layOut(Held held, OutputBuffer out) {
        int start = 0;
        int spaces = 0;
        for (int cell = 0; cell < held.count; cell++) {
            int column = cell % widths.length;
            int padding = Math.max(0, widths[column] - held.widths[cell]);
            int before = cells.expr(column) instanceof Expr.OfNumber ? padding : 0;
            spaces += before;
            if (held.ends[cell] > start) {
                out.repeat(' ', spaces);
                out.add(held.text.array(), start, held.ends[cell] - start);
                spaces = 0;
            }
            spaces += padding - before + GAP;
            start = held.ends[cell];
            if (column == widths.length - 1) {
                out.add('\n');
                spaces = 0;
            }
        }
    }

    private static int usualWidth(@Nullable Expr expr) {
        return expr instanceof Expr.OfTimestamp ? "1970-01-01T00:00:00Z".length() : "revised".length();
    }

    /** Cells as a terminal can safely show them. */
    private static final class Held {
        final OutputBuffer text = new OutputBuffer();
        final int[] ends;
        final int[] widths;
        int count;

        Held(int capacity) {
            ends = new int[capacity];
            widths = new int[capacity];
        }

        /** Returns the cell's width. */
        int add(OutputBuffer cell) {
            int width = 0;
            for (int i = 0; i < cell.length(); ) {
                int c = CodePoints.at(cell, i);
                int length = c == CodePoints.INVALID ? 1 : CodePoints.length(cell.at(i));
                if (c == CodePoints.INVALID || CodePoints.isControl(c)) {
                    int before = text.length();
                    JsonEncoder.escape(c == CodePoints.INVALID ? 0xFFFD : c, text);
                    width += text.length() - before;
                } else {
                    text.add(cell.array(), i, length);
                    width += CodePoints.width(c);
                }
                i += length;
            }
            ends[count] = text.length();
            widths[count++] = width;
            return width;
        }
    }
}
