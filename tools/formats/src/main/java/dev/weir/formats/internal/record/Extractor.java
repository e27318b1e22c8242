package dev.weir.formats.internal.record;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks some columns' values out of a record. Each is a range of {@link #bytes}, in UTF-8, until the next record. */
public abstract class Extractor {
    public static final byte NULL = 0;
    /** The name fits several columns, and they disagree. */
    public static final byte CONFLICT = 1;

    public static final byte STRING = 2;
    public static final byte NUMBER = 3;
    public static final byte BOOLEAN = 4;

    public final List<String> columns;
    public final byte[] types;
    public final int[] starts;
    public final int[] ends;

    /** Whether any record had the column, if only as null. */
    public final boolean[] seen;

    public byte[] bytes = new byte[256];

    public Extractor(List<String> columns) {
        this.columns = columns;
        types = new byte[columns.size()];
        starts = new int[columns.size()];
        ends = new int[columns.size()];
        seen = new boolean[columns.size()];
    }

    /** Returns why the record is malformed, or null. */
    public abstract @Nullable String extractAlone(byte[] record, int from, int to);

    /** Like {@link #extractAlone}, for a record that the framer has just found, whose work a subclass can reuse. */
    @Nullable
    public String extract(byte[] buffer, Framer record) {
        return extractAlone(buffer, record.start, record.end);
    }

    public String conflict(int column) {
        return "several columns are named " + columns.get(column) + ", and they differ";
    }

    public final void set(int column, byte type, int from, int to) {
        types[column] = type;
        starts[column] = from;
        ends[column] = to;
        seen[column] = true;
    }

    public final void reserve(int capacity) {
        if (capacity > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(capacity, bytes.length + bytes.length / 2));
        }
    }
}
