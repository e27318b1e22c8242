package dev.weir.formats.read;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks some columns' values out of a record. Each is a range of {@link #bytes}, in UTF-8, until the next record. */
abstract class Extractor {
    static final byte NULL = 0;
    /** The name fits several columns, and they disagree. */
    static final byte CONFLICT = 1;

    static final byte STRING = 2;
    static final byte NUMBER = 3;
    static final byte BOOLEAN = 4;

    final List<String> columns;
    final byte[] types;
    final int[] starts;
    final int[] ends;

    /** Whether any record had the column, if only as null. */
    final boolean[] seen;

    byte[] bytes = new byte[256];

    Extractor(List<String> columns) {
        this.columns = columns;
        types = new byte[columns.size()];
        starts = new int[columns.size()];
        ends = new int[columns.size()];
        seen = new boolean[columns.size()];
    }

    static Extractor of(Layout layout, List<String> columns, String file) {
        return switch (layout.format()) {
            case CSV -> new CsvExtractor(layout, columns, file);
            case JSON, JSONL -> JsonExtractor.create(columns);
            case INFLUX -> new LineProtocolExtractor(columns);
        };
    }

    /** Returns why the record is malformed, or null. */
    abstract @Nullable String extractAlone(byte[] record, int from, int to);

    /** The same, where the layout's framer has just found the record. */
    @Nullable
    String extract(byte[] buffer, Framer record) {
        return extractAlone(buffer, record.start, record.end);
    }

    String conflict(int column) {
        return "several columns are named " + columns.get(column) + ", and they differ";
    }

    final void set(int column, byte type, int from, int to) {
        types[column] = type;
        starts[column] = from;
        ends[column] = to;
        seen[column] = true;
    }

    final void reserve(int capacity) {
        if (capacity > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(capacity, bytes.length + bytes.length / 2));
        }
    }
}
