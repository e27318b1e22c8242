package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Bytes;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.List;

/** Stages one source's events by column, and encodes them as a record. The event being written is lane {@link #count}. */
public final class BatchBuilder {
    /** A batch with this much text is full, which keeps ring slots small. */
    private static final int TEXT_TARGET = 64 << 10;

    private static final int MAX_NOTE_CHARS = 500;
    private static final int TIME = Node.Field.EVENT_TIME.index();

    public final Vector[] columns;
    public int count;

    /** All columns but the processing time, which is the record's stamp. */
    private final Vector[] journaled;

    private final int capacity;
    private final Vector raw;
    private final long[] lines;
    private final long[] scratch;
    private final Packing packing;
    private final ByteOutput notes = new ByteOutput();
    private int noteCount;
    private boolean hasRaw;
    private boolean hasPosition;
    private final long[] position = new long[3];
    private long textBytes;
    private long textBytesKept;

    // What only some events have is kept aside until the event is added, since it may be abandoned.
    private boolean hasExtras;
    private int newNotes;
    private int notesKept;
    private boolean newMalformed;
    private boolean newHasPosition;
    private final long[] newPosition = new long[3];

    public BatchBuilder(List<Type> types) {
        capacity = BatchFormat.capacity(types.size());
        // One lane more, so that the current event's is there to clear even in a full batch.
        columns = types.stream().map(type -> new Vector(type, capacity + 1)).toArray(Vector[]::new);
        journaled = Arrays.copyOfRange(columns, Node.Field.PROCESSING_TIME.index(), columns.length);
        journaled[0] = columns[TIME];
        raw = new Vector(Type.TEXT, capacity + 1);
        lines = new long[capacity + 1];
        scratch = new long[capacity];
        packing = new Packing(capacity);
        count = capacity;
        clear();
    }

    public boolean isFull() {
        return count == capacity || textBytes >= TEXT_TARGET;
    }

    /** Counts text that the current event is about to take, and returns its total. */
    public long chargeText(int bytes) {
        textBytes += bytes;
        return textBytes - textBytesKept;
    }

    public void setRaw(byte[] utf8, int offset, int length, long line) {
        hasRaw = true;
        raw.setText(count, utf8, offset, length);
        lines[count] = line;
    }

    public void setPosition(long offset, long line, long mark) {
        hasExtras = true;
        newHasPosition = true;
        newPosition[0] = offset;
        newPosition[1] = line;
        newPosition[2] = mark;
    }

    public void setBad(int column, CharSequence detail) {
        columns[column].setBad(count, column);
        note(column, detail);
    }

    public void setMalformed(CharSequence detail) {
        newMalformed = true;
        note(BatchFormat.MALFORMED, detail);
    }

    private void note(int column, CharSequence detail) {
        int before = notes.length;
        notes.putVarint(count);
        notes.putVarint(column);
        notes.putText(detail.length() <= MAX_NOTE_CHARS ? detail : detail.subSequence(0, MAX_NOTE_CHARS) + "...");
        hasExtras = true;
        newNotes++;
        chargeText(notes.length - before);
    }

    /** Makes the current event part of the batch. */
    public void add() {
        if (hasExtras) {
            keepExtras();
        }
        textBytesKept = textBytes;
        count++;
    }

    private void keepExtras() {
        if (newHasPosition) {
            hasPosition = true;
            System.arraycopy(newPosition, 0, position, 0, position.length);
        }
        if (newMalformed) {
            columns[TIME].setNull(count);
        }
        noteCount += newNotes;
        notesKept = notes.length;
        forgetExtras();
    }

    /** Forgets all that was set on the current event. */
    public void abandon() {
        for (Vector column : columns) {
            blank(column);
        }
        blank(raw);
        lines[count] = 0;
        notes.length = notesKept;
        textBytes = textBytesKept;
        forgetExtras();
    }

    private void blank(Vector column) {
        if (column.type == Type.TEXT && column.isPresent(count)) {
            column.used = column.textOffset(count);
        }
        column.setNull(count);
    }

    private void forgetExtras() {
        hasExtras = false;
        newHasPosition = false;
        newMalformed = false;
        newNotes = 0;
    }

    /** Minus infinity if no event has a time. */
    public long greatestTime() {
        Vector times = columns[TIME];
        long greatest = Long.MIN_VALUE;
        for (int lane = 0; lane < count; lane++) {
            if (times.values[lane] > greatest && times.isPresent(lane)) {
                greatest = times.values[lane];
            }
        }
        return greatest;
    }

    public boolean hasPosition() {
        return hasPosition;
    }

    /** The offset, line or mark of the last added event that had a position. */
    public long position(int part) {
        return position[part];
    }

    public void clear() {
        for (Vector column : columns) {
            clear(column);
        }
        clear(raw);
        Arrays.fill(lines, 0, count + 1, 0);
        count = 0;
        textBytes = 0;
        textBytesKept = 0;
        notes.length = 0;
        notesKept = 0;
        noteCount = 0;
        hasRaw = false;
        hasPosition = false;
        forgetExtras();
    }

    private void clear(Vector column) {
        Arrays.fill(column.states, 0, count + 1, Vector.NULL);
        column.used = 0;
    }

    /** Encodes the added events, of which there is at least one. They stay staged until {@link #clear}. */
    public void encode(ByteOutput record, int source) {
        RecordKind.EVENTS.begin(record, source).putVarint(count);
        record.putByte((hasPosition ? BatchFormat.HAS_POSITION : 0)
                | (noteCount > 0 ? BatchFormat.HAS_NOTES : 0)
                | (hasRaw ? BatchFormat.HAS_RAW : 0));
        if (hasPosition) {
            for (long part : position) {
                record.putVarint(part);
            }
        }
        for (Vector column : journaled) {
            encode(column, record);
        }
        if (noteCount > 0) {
            record.putVarint(noteCount);
            record.putBytes(notes.bytes, 0, notesKept);
        }
        if (hasRaw) {
            packing.write(lines, count, record);
            encodeTexts(raw, record);
        }
    }

    private void encode(Vector column, ByteOutput record) {
        if (allPresent(column.states)) {
            record.putByte(BatchFormat.ALL_PRESENT);
        } else if (allNull(column.states)) {
            record.putByte(BatchFormat.ALL_NULL);
            return;
        } else {
            record.putByte(BatchFormat.MIXED);
            record.putBytes(column.states, 0, count);
            levelGaps(column);
        }
        if (column.type == Type.TEXT) {
            encodeTexts(column, record);
            return;
        }
        packing.write(column.values, count, record);
        if (column.type == Type.DECIMAL) {
            packing.write(column.scales, count, record);
        }
    }

    private boolean allPresent(byte[] states) {
        long seen = Vector.PRESENT;
        int lane = 0;
        for (; lane + Long.BYTES <= count; lane += Long.BYTES) {
            seen |= Bytes.getLong(states, lane);
        }
        for (; lane < count; lane++) {
            seen |= states[lane];
        }
        return seen == Vector.PRESENT;
    }

    private boolean allNull(byte[] states) {
        for (int lane = 0; lane < count; lane++) {
            if (states[lane] != Vector.NULL) {
                return false;
            }
        }
        return true;
    }

    /** Gives lanes without a value that of a lane with one, so that stale numbers neither widen nor enter the record. */
    private void levelGaps(Vector column) {
        int model = 0;
        while (model < count && !column.isPresent(model)) {
            model++;
        }
        for (int lane = 0; lane < count; lane++) {
            if (!column.isPresent(lane)) {
                column.values[lane] = model < count ? column.values[model] : 0;
                if (column.type == Type.DECIMAL) {
                    column.scales[lane] = model < count ? column.scales[model] : 0;
                }
            }
        }
    }

    private void encodeTexts(Vector column, ByteOutput record) {
        int total = 0;
        boolean contiguous = true;
        for (int lane = 0; lane < count; lane++) {
            int length = column.isPresent(lane) ? column.textLength(lane) : 0;
            contiguous &= length == 0 || column.textOffset(lane) == total;
            scratch[lane] = length;
            total += length;
        }
        packing.write(scratch, count, record);
        record.putVarint(total);
        if (contiguous) {
            record.putBytes(column.bytes, 0, total);
            return;
        }
        for (int lane = 0; lane < count; lane++) {
            if (scratch[lane] > 0) {
                record.putBytes(column.bytes, column.textOffset(lane), column.textLength(lane));
            }
        }
    }
}
