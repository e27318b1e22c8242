package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;

/**
 * Stages one source's events by column. The event being written is lane {@link #count}.
 *
 * <p>One thread writes events, with no lock. Another may meanwhile {@link #encode} the events that {@link #added} counts,
 * since writing never touches those again. That thread must hold a lock that the writer also takes for {@link #grow},
 * {@link #clear} and the {@link #add} of an event that {@link #hasNewNotes}.
 */
public final class BatchBuilder {
    /** A batch with this much text is full, which keeps ring slots small. */
    private static final int TEXT_TARGET = 64 << 10;

    /** Room grows with use, so that thousands of quiet sources cost little. */
    private static final int FIRST_ROOM = 4;

    private static final int MAX_NOTE_CHARS = 500;
    private static final int TIME = Node.Field.EVENT_TIME.index();
    private static final int POSITION_PARTS = 3;

    /** Its elements are replaced when the batch grows. */
    public final Vector[] columns;

    public int count;

    private final int capacity;
    private final ByteOutput notes = new ByteOutput();
    private int room = FIRST_ROOM;
    private ColumnEncoder encoder = new ColumnEncoder(room);

    // Each array has one lane more than there is room for, so that the current event's exists even in a full batch.
    private Vector raw = new Vector(Type.TEXT, room + 1);
    private long[] lines = new long[room + 1];
    private long[] positions = new long[POSITION_PARTS * (room + 1)];
    private boolean[] hasPosition = new boolean[room + 1];

    private boolean anyRaw;
    private boolean anyPosition;
    private int noteCount;
    private int textBytes;
    private int textBytesKept;

    // An event's notes count only once it is added, since it may be abandoned.
    private int newNotes;
    private int notesKept;
    private boolean newMalformed;

    public BatchBuilder(List<Type> types) {
        capacity = BatchFormat.capacity(types.size());
        columns = types.stream().map(type -> new Vector(type, room + 1)).toArray(Vector[]::new);
        count = room;
        clear();
    }

    /** Whether the next event needs {@link #grow} or {@link #clear} first. */
    public boolean isFull() {
        return count == room || textBytes >= TEXT_TARGET;
    }

    /** Makes room in a full batch, or returns false if it is as large as a batch can be. */
    public boolean grow() {
        if (room == capacity || textBytes >= TEXT_TARGET) {
            return false;
        }
        room = Math.min(capacity, 4 * room);
        Arrays.setAll(columns, index -> columns[index].widened(room + 1));
        raw = raw.widened(room + 1);
        lines = Arrays.copyOf(lines, room + 1);
        positions = Arrays.copyOf(positions, POSITION_PARTS * (room + 1));
        hasPosition = Arrays.copyOf(hasPosition, room + 1);
        encoder = new ColumnEncoder(room);
        return true;
    }

    /** Counts text that the current event is about to take, and returns its total. */
    public long chargeText(int bytes) {
        long total = (long) textBytes - textBytesKept + bytes;
        textBytes += bytes;
        return total;
    }

    public void setRaw(byte[] utf8, int offset, int length, long line) {
        anyRaw = true;
        raw.setText(count, utf8, offset, length);
        lines[count] = line;
    }

    public void setPosition(long offset, long line, long mark) {
        anyPosition = true;
        hasPosition[count] = true;
        positions[POSITION_PARTS * count] = offset;
        positions[POSITION_PARTS * count + 1] = line;
        positions[POSITION_PARTS * count + 2] = mark;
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
        newNotes++;
        chargeText(notes.length - before);
    }

    public boolean hasNewNotes() {
        return newNotes > 0;
    }

    /** Makes the current event part of the batch. */
    public void add() {
        if (newNotes > 0) {
            keepNotes();
        }
        textBytesKept = textBytes;
        // The event must be whole before another thread can see it counted.
        VarHandle.releaseFence();
        count++;
    }

    /** How many events are whole, as any thread may rely on. */
    public int added() {
        int whole = count;
        VarHandle.acquireFence();
        return whole;
    }

    private void keepNotes() {
        if (newMalformed) {
            columns[TIME].setNull(count);
        }
        noteCount += newNotes;
        notesKept = notes.length;
        forgetNewNotes();
    }

    /** Forgets all that was set on the current event. */
    public void abandon() {
        for (Vector column : columns) {
            blank(column);
        }
        blank(raw);
        lines[count] = 0;
        hasPosition[count] = false;
        notes.length = notesKept;
        textBytes = textBytesKept;
        forgetNewNotes();
    }

    private void blank(Vector column) {
        if (column.type == Type.TEXT && column.isPresent(count)) {
            column.used = column.textOffset(count);
        }
        column.setNull(count);
    }

    private void forgetNewNotes() {
        newMalformed = false;
        newNotes = 0;
    }

    public void clear() {
        for (Vector column : columns) {
            clear(column);
        }
        clear(raw);
        if (anyRaw) {
            Arrays.fill(lines, 0, count + 1, 0);
        }
        if (anyPosition) {
            Arrays.fill(hasPosition, 0, count + 1, false);
        }
        count = 0;
        textBytes = 0;
        textBytesKept = 0;
        notes.length = 0;
        notesKept = 0;
        noteCount = 0;
        anyRaw = false;
        anyPosition = false;
        forgetNewNotes();
    }

    private void clear(Vector column) {
        Arrays.fill(column.states, 0, count + 1, Vector.NULL);
        column.used = 0;
    }

    /** Encodes the first events, of which there is at least one. They stay staged until {@link #clear}. */
    public void encode(int events, int source, SourceRecord into) {
        ByteOutput record = into.begin(RecordKind.EVENTS, source);
        boolean withRaw = anyRaw;
        findPosition(events, into);
        record.putVarint(events);
        record.putByte((into.hasPosition ? BatchFormat.HAS_POSITION : 0)
                | (noteCount > 0 ? BatchFormat.HAS_NOTES : 0)
                | (withRaw ? BatchFormat.HAS_RAW : 0));
        for (int part = 0; into.hasPosition && part < POSITION_PARTS; part++) {
            record.putVarint(into.position[part]);
        }
        // The processing time is no column of a record, since it is the record's stamp.
        into.greatestTime = encoder.encodeTimes(columns[TIME], events, record);
        for (int field = Node.Field.FIRST; field < columns.length; field++) {
            encoder.encode(columns[field], events, record);
        }
        if (noteCount > 0) {
            record.putVarint(noteCount);
            record.putBytes(notes.bytes, 0, notesKept);
        }
        if (withRaw) {
            encoder.packing.write(lines, events, record);
            encoder.encodeTexts(raw, events, record);
        }
    }

    private void findPosition(int events, SourceRecord into) {
        for (int lane = events - 1; anyPosition && lane >= 0 && !into.hasPosition; lane--) {
            if (hasPosition[lane]) {
                into.hasPosition = true;
                System.arraycopy(positions, POSITION_PARTS * lane, into.position, 0, POSITION_PARTS);
            }
        }
    }
}
