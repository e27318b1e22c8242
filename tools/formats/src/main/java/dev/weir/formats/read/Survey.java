package dev.weir.formats.read;

import java.time.ZoneOffset;
import java.util.List;

/** Looks through records for a value that shows a column's order of day and month, or its decimal mark. */
final class Survey {
    /** Dates are surveyed to the end, since the alternative is to stop. Numbers have a likely reading. */
    private static final int RECORDS_FOR_NUMBERS = 10_000;

    /** What the column itself showed, or 0. */
    byte verdict;

    boolean sawPoint;
    boolean sawComma;

    private final boolean ofDates;
    private final String column;
    private final NumberReader numbers = new NumberReader();
    private final DateReader dates = new DateReader(ZoneOffset.UTC);
    private int records;

    Survey(boolean ofDates, String column) {
        this.ofDates = ofDates;
        this.column = column;
    }

    boolean wantsMore() {
        return verdict == 0 && (ofDates || records < RECORDS_FOR_NUMBERS);
    }

    /** Whether later files count too. Each has a decimal mark of its own. */
    boolean spansFiles() {
        return ofDates;
    }

    /** Reads on until there is a verdict, or nothing more to read now. */
    void look(RecordReader reader, Signal signal) {
        Layout layout = reader.layout();
        if (layout == null) {
            return;
        }
        List<String> columns = ofDates ? List.of(column) : layout.columns().names();
        int own = columns.indexOf(column);
        Extractor values = Extractor.of(layout, columns, reader.name);
        while (wantsMore() && !signal.isStopped() && reader.next()) {
            records++;
            Framer record = reader.framer();
            if (reader.overlong == null && values.extractAlone(reader.buffer(), record.start, record.end) == null) {
                for (int i = 0; i < columns.size(); i++) {
                    if (values.types[i] == Extractor.STRING) {
                        int from = Text.skipSpaces(values.bytes, values.starts[i], values.ends[i]);
                        see(values.bytes, from, Text.trimEnd(values.bytes, from, values.ends[i]), i == own);
                    }
                }
            }
        }
    }

    private void see(byte[] bytes, int from, int to, boolean own) {
        if (ofDates) {
            verdict = dates.read(bytes, from, to, (byte) 0) == DateReader.Outcome.READ ? dates.orderShown : 0;
            return;
        }
        boolean point = numbers.read(bytes, from, to, (byte) '.');
        boolean comma = numbers.read(bytes, from, to, (byte) ',');
        if (point != comma) {
            sawPoint |= point;
            sawComma |= comma;
            if (own) {
                verdict = (byte) (point ? '.' : ',');
            }
        }
    }
}
