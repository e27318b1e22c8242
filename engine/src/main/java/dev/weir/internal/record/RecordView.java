package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.List;

/** Decodes one record at a time. Of a batch it decodes only the columns that are wanted, and it copies no text. */
public final class RecordView {
    private static final RecordKind[] KINDS = RecordKind.values();
    private static final int TIME = Node.Field.EVENT_TIME.index();

    public final Vector[] columns;
    public final int capacity;

    public RecordKind kind = RecordKind.TICK;
    public long stamp;
    /** The id of the source's stream, and its place among that stream's; or {@link RecordKind#ALL_SOURCES} for both. */
    public int stream;

    public int source;
    public int count;

    /** The event that the first lane shows. */
    public int focused;
    /** The offset, line and mark, if {@link #hasPosition}. */
    public final long[] position = new long[3];

    private final ByteInput in = new ByteInput();
    private final boolean[] wanted;
    private final boolean[] malformed;
    private final Vector raw;
    private final long[] lines;
    private final BitPacking packing;
    private int flags;
    private int bodyAt;
    private int notesAt;
    private int rawAt;
    private boolean whole;

    public RecordView(List<Type> types) {
        capacity = BatchFormat.capacity(types.size());
        columns = types.stream().map(type -> new Vector(type, capacity)).toArray(Vector[]::new);
        wanted = new boolean[columns.length];
        wanted[TIME] = true;
        malformed = new boolean[capacity];
        raw = new Vector(Type.TEXT, capacity);
        lines = new long[capacity];
        packing = new BitPacking(capacity);
        // No record holds this column; it is null until a query that wants it fills it.
        Arrays.fill(columns[Node.Field.PROCESSING_TIME.index()].states, Vector.NULL);
    }

    public void want(int column) {
        wanted[column] = true;
    }

    public boolean wants(int column) {
        return wanted[column];
    }

    /** The array must stay as it is until the next record. */
    public void read(byte[] record) {
        readHeader(record);
        readBody();
    }

    /** Reads what needs no schema, so the record may be of any stream. */
    public void readHeader(byte[] record) {
        kind = KINDS[in.open(record, 0).getByte()];
        stamp = in.getWord();
        int id = in.getCount();
        stream = SourceId.stream(id);
        source = SourceId.place(id);
        bodyAt = in.at;
        count = 0;
        focused = 0;
    }

    /** Reads the rest of a record whose stream has this view's schema. */
    public void readBody() {
        if (kind == RecordKind.EVENTS) {
            readEvents();
        }
    }

    /** Reads events that have no record around them. */
    void readBody(byte[] bytes, int at) {
        in.open(bytes, at);
        readEvents();
    }

    /** Makes the first lane show a later event than it does now, so that this can be handled as a batch of one. */
    public void focus(int event) {
        focused = event;
        for (int column = 0; column < columns.length; column++) {
            if (whole || wanted[column]) {
                columns[column].moveToFront(event);
            }
        }
        if (whole && hasRaw()) {
            raw.moveToFront(event);
        }
    }

    /** The body of a source or context record. */
    public String text() {
        return in.open(in.bytes, bodyAt).getText();
    }

    /** The body of a catalog record. */
    public byte[] bytes() {
        int length = in.open(in.bytes, bodyAt).getCount();
        return Arrays.copyOfRange(in.bytes, in.at, in.at + length);
    }

    /** The body of a watermark or replacement record. */
    public long number() {
        return in.open(in.bytes, bodyAt).getVarint();
    }

    public boolean hasPosition() {
        return (flags & BatchFormat.HAS_POSITION) != 0;
    }

    /** Whether any event is malformed or has a bad value. */
    public boolean hasNotes() {
        return (flags & BatchFormat.HAS_NOTES) != 0;
    }

    public boolean hasRaw() {
        return (flags & BatchFormat.HAS_RAW) != 0;
    }

    public boolean isMalformed(int lane) {
        return hasNotes() && malformed[focused + lane];
    }

    /** Each event's raw text, if {@link #hasRaw}. */
    public Vector raw() {
        decodeRest();
        return raw;
    }

    public long line(int lane) {
        decodeRest();
        return hasRaw() ? lines[focused + lane] : 0;
    }

    long[] lines() {
        decodeRest();
        return lines;
    }

    /** A cursor at the notes, if {@link #hasNotes}. */
    ByteInput notes() {
        return in.open(in.bytes, notesAt);
    }

    /** Why the event is malformed. */
    public String malformation(int lane) {
        return note(lane, BatchFormat.MALFORMED);
    }

    /** What the source said of a bad value. */
    public String note(int lane, int column) {
        in.at = notesAt;
        for (int left = hasNotes() ? in.getCount() : 0; left > 0; left--) {
            int notedLane = in.getCount();
            if (in.getCount() == column && notedLane == focused + lane) {
                return in.getText();
            }
            in.skipText();
        }
        return "";
    }

    /** Decodes the columns that were not wanted, and the raw text. */
    public void decodeRest() {
        if (whole) {
            return;
        }
        whole = true;
        in.at = bodyAt;
        skip(columns[TIME]);
        readFields(false);
        if (hasRaw()) {
            in.at = rawAt;
            packing.read(in, lines, count);
            readTexts(raw);
        }
        focus(focused);
    }

    private void readEvents() {
        count = in.getCount();
        flags = in.getByte();
        whole = false;
        if (hasPosition()) {
            for (int part = 0; part < position.length; part++) {
                position[part] = in.getVarint();
            }
        }
        bodyAt = in.at;
        readColumn(TIME);
        readFields(true);
        notesAt = in.at;
        if (hasNotes()) {
            Arrays.fill(malformed, 0, count, false);
            for (int left = in.getCount(); left > 0; left--) {
                int lane = in.getCount();
                malformed[lane] |= in.getCount() == BatchFormat.MALFORMED;
                in.skipText();
            }
        }
        rawAt = in.at;
    }

    private void readFields(boolean wantedOnes) {
        for (int field = Node.Field.FIRST; field < columns.length; field++) {
            if (wanted[field] == wantedOnes) {
                readColumn(field);
            } else {
                skip(columns[field]);
            }
        }
    }

    private void readColumn(int index) {
        Vector column = columns[index];
        int shape = in.getByte();
        column.dense = shape == BatchFormat.ALL_PRESENT;
        if (shape == BatchFormat.MIXED) {
            System.arraycopy(in.bytes, in.at, column.states, 0, count);
            in.at += count;
        } else {
            Arrays.fill(column.states, 0, count, column.dense ? Vector.PRESENT : Vector.NULL);
        }
        if (shape != BatchFormat.ALL_NULL) {
            readValues(column);
        }
        for (int lane = 0; shape == BatchFormat.MIXED && lane < count; lane++) {
            if (column.states[lane] == Vector.BAD) {
                column.values[lane] = index;
            }
        }
    }

    private void readValues(Vector column) {
        if (column.type == Type.TEXT) {
            readTexts(column);
            return;
        }
        packing.read(in, column.values, count);
        if (column.type == Type.DECIMAL) {
            column.uniform = packing.read(in, column.scales, count);
            extendSigns(column.values, column.highs, count);
        }
    }

    private static void extendSigns(long[] lows, long[] highs, int count) {
        for (int lane = 0; lane < count; lane++) {
            highs[lane] = lows[lane] >> 63;
        }
    }

    private void readTexts(Vector column) {
        long[] values = column.values;
        packing.read(in, values, count);
        int total = in.getCount();
        long offset = in.at;
        for (int lane = 0; lane < count; lane++) {
            long length = values[lane];
            values[lane] = offset << 32 | length;
            offset += length;
        }
        column.bytes = in.bytes;
        in.at += total;
    }

    private void skip(Vector column) {
        int shape = in.getByte();
        if (shape == BatchFormat.ALL_NULL) {
            return;
        }
        in.at += shape == BatchFormat.MIXED ? count : 0;
        BitPacking.skip(in, count);
        if (column.type == Type.DECIMAL) {
            BitPacking.skip(in, count);
        } else if (column.type == Type.TEXT) {
            int total = in.getCount();
            in.at += total;
        }
    }
}
