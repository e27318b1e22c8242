package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Stages events by column. The event being written is lane {@link #count}.
 *
 * <p>One thread writes events, with no lock. Another may meanwhile {@link #encode} the events that {@link #added} counts,
 * since writing never touches those again. That thread must hold a lock that the writer also takes for {@link #grow},
 * {@link #clear}, {@link #addFrom} and the {@link #add} of an event that has notes.
 */
public final class BatchBuilder {
    static final long[] NO_POSITION = {};

    /** A record with this much text is full, which keeps ring slots small. */
    private static final int TEXT_TARGET = 64 << 10;

    /** Room grows with use, so that thousands of quiet sources cost little. */
    private static final int FIRST_ROOM = 4;

    private static final int TIME = Node.Field.EVENT_TIME.index();

    /**
     * The vectors are replaced when the batch grows. Each has a spare lane, so that lane
     * {@link #count} exists even in a full batch.
     */
    public final Vector[] columns;

    public final Origins origins = new Origins();
    public final Notes notes = new Notes();
    public int count;

    private final int capacity;
    private final int textTarget;
    private final int[] textColumns;
    private int room = FIRST_ROOM;
    private ColumnEncoder encoder = new ColumnEncoder(room);
    private int textBytes;
    private int textBytesKept;

    /** A batch that holds as many events as one journal record. */
    public BatchBuilder(List<Type> types) {
        this(types, BatchFormat.capacity(types.size()), TEXT_TARGET);
    }

    public BatchBuilder(List<Type> types, int capacity, int textTarget) {
        this.capacity = capacity;
        this.textTarget = textTarget;
        columns = types.stream()
                .map(type -> new Vector(type, 0).widened(room + 1))
                .toArray(Vector[]::new);
        textColumns = IntStream.range(0, columns.length)
                .filter(column -> columns[column].type == Type.TEXT)
                .toArray();
        origins.widen(room + 1);
    }

    /** Whether the next event needs {@link #grow} or {@link #clear} first. */
    public boolean isFull() {
        return count == room || textBytes >= textTarget;
    }

    /** Makes room in a full batch, or returns false if it is as large as a batch can be. */
    public boolean grow() {
        return reserve(1);
    }

    /** Makes room for that many more events, or returns false if the batch cannot have it. */
    public boolean reserve(int events) {
        if (events > capacity - count || textBytes >= textTarget) {
            return false;
        }
        if (events > room - count) {
            room = Math.min(capacity, Math.max(count + events, (room < BatchFormat.MAX_EVENTS ? 4 : 2) * room));
            Arrays.setAll(columns, index -> columns[index].widened(room + 1));
            origins.widen(room + 1);
            encoder = new ColumnEncoder(Math.min(room, BatchFormat.MAX_EVENTS));
        }
        return true;
    }

    public int textBytes() {
        return textBytes;
    }

    /** Counts text that the current event is about to take, and returns its total. */
    public long chargeText(int bytes) {
        long total = (long) textBytes - textBytesKept + bytes;
        textBytes += bytes;
        return total;
    }

    /** Whether one of that many events, which are written and not yet added, has too much text. */
    public boolean hasOversizedEvent(int events) {
        for (int i = 0; textBytes - textBytesKept > BatchFormat.MAX_EVENT_BYTES && i < events; i++) {
            if (textOf(count + i) > BatchFormat.MAX_EVENT_BYTES) {
                return true;
            }
        }
        return false;
    }

    private int textOf(int lane) {
        int bytes = origins.raw.isPresent(lane) ? origins.raw.textLength(lane) : 0;
        for (int column : textColumns) {
            bytes += columns[column].isPresent(lane) ? columns[column].textLength(lane) : 0;
        }
        return bytes;
    }

    public void setBad(int column, CharSequence detail) {
        columns[column].setBad(count, column);
        chargeText(notes.put(count, column, detail));
    }

    public void setMalformed(CharSequence detail) {
        chargeText(notes.put(count, BatchFormat.MALFORMED, detail));
    }

    /** Makes the current event part of the batch. */
    public void add() {
        if (notes.hasNew()) {
            keepNotes(count);
        }
        add(1);
    }

    /** Makes that many lanes, from the current one on, part of the batch. */
    public void add(int events) {
        textBytesKept = textBytes;
        // The events must be whole before another thread can see them counted.
        VarHandle.releaseFence();
        count += events;
    }

    /** How many events are whole, as any thread may rely on. */
    public int added() {
        int whole = count;
        VarHandle.acquireFence();
        return whole;
    }

    private void keepNotes(int lane) {
        if (notes.newEventIsMalformed()) {
            columns[TIME].setNull(lane);
        }
        notes.keep(lane);
    }

    /**
     * Adds some of another batch's events, from {@code start} on, and returns the index of the next. This batch must not
     * be full. It takes none past the one that fills it, so records are cut where single events would cut them.
     */
    public int addFrom(BatchBuilder from, int start) {
        int noted = from.notes.nextNoted(start);
        int last = Math.min(Math.min(from.count, start + room - count) - 1, noted);
        for (int lane = start; from.textBytes > 0 && lane <= last; lane++) {
            textBytes += from.textOf(lane);
            if (textBytes >= textTarget) {
                last = lane;
            }
        }
        int events = last + 1 - start;
        copyColumns(from.columns, start, events);
        origins.copy(count, from.origins, start, events);
        if (last == noted) {
            textBytes += notes.copy(count + events - 1, from.notes, noted);
            keepNotes(count + events - 1);
        }
        add(events);
        return last + 1;
    }

    /** Writes a record's events, for which there must be room, and does not add them. It leaves out the position. */
    void write(RecordView record) {
        copyColumns(record.columns, 0, record.count);
        if (record.hasRaw()) {
            origins.raw.copy(count, record.raw(), 0, record.count);
            origins.setLines(count, record.lines(), 0, record.count);
        }
        for (int i = 0; (textColumns.length > 0 || record.hasRaw()) && i < record.count; i++) {
            textBytes += textOf(count + i);
        }
        if (record.hasNotes()) {
            writeNotes(record.notes());
        }
    }

    private void writeNotes(ByteInput in) {
        int lane = count;
        for (int left = in.getCount(); left > 0; left--) {
            int next = count + in.getCount();
            if (next != lane && notes.hasNew()) {
                keepNotes(lane);
            }
            lane = next;
            textBytes += notes.copy(lane, in);
        }
        if (notes.hasNew()) {
            keepNotes(lane);
        }
    }

    private void copyColumns(Vector[] from, int start, int events) {
        columns[TIME].copy(count, from[TIME], start, events);
        for (int field = Node.Field.FIRST; field < columns.length; field++) {
            columns[field].copy(count, from[field], start, events);
        }
    }

    /** Forgets all that was set on that many events, from the current one on. */
    public void abandon(int events) {
        for (int lane = count + events - 1; lane >= count; lane--) {
            for (Vector column : columns) {
                column.takeBack(lane);
            }
            origins.blank(lane);
        }
        notes.dropNew();
        textBytes = textBytesKept;
    }

    public void clear() {
        for (Vector column : columns) {
            column.clear(count + 1);
        }
        origins.clear(count + 1);
        notes.clear();
        count = 0;
        textBytes = 0;
        textBytesKept = 0;
    }

    /** Encodes the first events, of which there is at least one. They stay staged until {@link #clear}. */
    public void encode(int events, int source, SourceRecord into) {
        ByteOutput record = into.begin(RecordKind.EVENTS, source);
        origins.findPosition(events, into);
        into.greatestTime = encode(events, into.hasPosition ? into.position : NO_POSITION, record);
    }

    /** Encodes a record's body, with an empty position for none, and returns its greatest time. */
    long encode(int events, long[] position, ByteOutput record) {
        boolean withRaw = origins.anyRaw;
        record.putVarint(events);
        record.putByte((position.length > 0 ? BatchFormat.HAS_POSITION : 0)
                | (notes.isEmpty() ? 0 : BatchFormat.HAS_NOTES)
                | (withRaw ? BatchFormat.HAS_RAW : 0));
        for (long part : position) {
            record.putVarint(part);
        }
        // The processing time is no column of a record, since it is the record's stamp.
        long greatestTime = encoder.encodeTimes(columns[TIME], events, record);
        for (int field = Node.Field.FIRST; field < columns.length; field++) {
            encoder.encode(columns[field], events, record);
        }
        if (!notes.isEmpty()) {
            notes.encode(record);
        }
        if (withRaw) {
            encoder.packing.write(origins.lines, events, record);
            encoder.encodeTexts(origins.raw, events, record);
        }
        return greatestTime;
    }
}
