package dev.weir.formats.write;

import dev.weir.Row;

/** CSV, plain or for a spreadsheet. */
final class CsvEncoder implements Encoder<Row> {
    /** Without it, Excel does not take a file for UTF-8. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final CellFormatter cells;
    private final boolean spreadsheet;
    private boolean afterTable;

    CsvEncoder(CellFormatter cells, boolean spreadsheet) {
        this.cells = cells;
        this.spreadsheet = spreadsheet;
    }

    @Override
    public boolean quotesLineEnds() {
        return true;
    }

    @Override
    public void begin(OutputBuffer out) {
        if (spreadsheet && !afterTable) {
            out.add(OutputBuffer.of(BYTE_ORDER_MARK));
        }
        for (int i = 0; i < cells.count(); i++) {
            text(OutputBuffer.of(cells.name(i)), out);
            endCell(i, out);
        }
    }

    /** The header tells the tables apart. */
    @Override
    public void separate(OutputBuffer out) {
        afterTable = true;
    }

    @Override
    public void add(Row row, OutputBuffer out) {
        for (int i = 0; i < cells.count(); i++) {
            CellFormatter.Kind kind = cells.read(row, i);
            // A lone null is quoted like empty text, since most readers skip an empty line.
            boolean loneNull = kind == CellFormatter.Kind.NULL && cells.count() == 1;
            if (kind == CellFormatter.Kind.TEXT || loneNull || (spreadsheet && kind == CellFormatter.Kind.WORD)) {
                text(cells.text, out);
            } else {
                out.add(cells.text);
            }
            endCell(i, out);
        }
    }

    private void endCell(int index, OutputBuffer out) {
        out.add(index + 1 < cells.count() ? ',' : '\n');
    }

    private void text(OutputBuffer text, OutputBuffer out) {
        boolean marked = spreadsheet && SpreadsheetText.wouldChange(text);
        if (!marked && !needsQuotes(text)) {
            out.add(text);
            return;
        }
        out.addAscii(marked ? "\"'" : "\"");
        for (int i = 0; i < text.length(); i++) {
            if (text.at(i) == '"') {
                out.add('"');
            }
            out.add(text.at(i));
        }
        out.add('"');
    }

    private boolean needsQuotes(OutputBuffer text) {
        for (int i = 0; i < text.length(); i++) {
            byte b = text.at(i);
            if (b == ',' || b == '"' || b == '\n' || b == '\r' || (spreadsheet && (b == ';' || b == '\t'))) {
                return true;
            }
        }
        return text.length() == 0;
    }
}
