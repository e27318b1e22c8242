package dev.weir.formats.write;

import dev.weir.Row;
import java.util.HashSet;
import java.util.Set;

/** JSON Lines. A repeated name gets a number, as in {@code price_2}, since a parser would keep only one value. */
final class JsonEncoder implements Encoder<Row> {
    private final CellFormatter cells;
    /** What goes before each value, such as {@code ,"name":}. */
    private final OutputBuffer[] prefixes;

    JsonEncoder(CellFormatter cells) {
        this.cells = cells;
        prefixes = new OutputBuffer[cells.count()];
        Set<String> taken = new HashSet<>();
        for (int i = 0; i < prefixes.length; i++) {
            String name = cells.name(i);
            for (int copy = 2; !taken.add(name); copy++) {
                name = cells.name(i) + "_" + copy;
            }
            prefixes[i] = OutputBuffer.of(i == 0 ? "" : ",");
            string(OutputBuffer.of(name), prefixes[i]);
            prefixes[i].add(':');
        }
    }

    @Override
    public void add(Row row, OutputBuffer out) {
        addObject(row, out);
        out.add('\n');
    }

    void addObject(Row row, OutputBuffer out) {
        out.add('{');
        for (int i = 0; i < prefixes.length; i++) {
            out.add(prefixes[i]);
            switch (cells.read(row, i)) {
                case NULL -> out.addAscii("null");
                case BARE -> out.add(cells.text);
                case WORD, TEXT -> string(cells.text, out);
            }
        }
        out.add('}');
    }

    static void string(OutputBuffer text, OutputBuffer out) {
        out.add('"');
        for (int i = 0; i < text.length(); i++) {
            byte b = text.at(i);
            if (b == '"' || b == '\\') {
                out.add('\\');
                out.add(b);
            } else if (b >= 0 && b < ' ') {
                escape(b, out);
            } else {
                out.add(b);
            }
        }
        out.add('"');
    }

    static void escape(int control, OutputBuffer out) {
        switch (control) {
            case '\n' -> out.addAscii("\\n");
            case '\r' -> out.addAscii("\\r");
            case '\t' -> out.addAscii("\\t");
            default -> out.addUnicodeEscape(control);
        }
    }
}
