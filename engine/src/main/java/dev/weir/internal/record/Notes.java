package dev.weir.internal.record;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Utf8;
import java.util.Arrays;

/**
 * What a source said of a batch's bad values and malformed events, as {@link BatchFormat} lays it out. An event's notes
 * are new until they are kept, since it may be abandoned.
 */
public final class Notes {
    private static final int MAX_CHARS = 500;
    private static final String CUT = "...";

    /** The longest text of a note. */
    static final int MAX_BYTES = Utf8.MAX_BYTES_PER_CHAR * MAX_CHARS + CUT.length();

    private final ByteOutput encoded = new ByteOutput();
    private final ByteInput in = new ByteInput();
    private int keptNotes;
    private int keptBytes;
    private int newNotes;
    private boolean newMalformed;

    // The events that have notes, in their order, and where the notes of each one end.
    private int[] lanes = new int[0];
    private int[] ends = new int[0];
    private int events;

    public boolean hasNew() {
        return newNotes > 0;
    }

    boolean isEmpty() {
        return keptNotes == 0;
    }

    boolean newEventIsMalformed() {
        return newMalformed;
    }

    /** Returns the bytes that the note takes. */
    int put(int lane, int column, CharSequence detail) {
        int before = begin(lane, column);
        encoded.putText(detail.length() <= MAX_CHARS ? detail : detail.subSequence(0, MAX_CHARS) + CUT);
        return encoded.length - before;
    }

    /** Copies the note whose column is next in the input, and returns the bytes that it takes. */
    int copy(int lane, ByteInput from) {
        int before = begin(lane, from.getCount());
        int textAt = from.at;
        from.skipText();
        encoded.putBytes(from.bytes, textAt, from.at - textAt);
        return encoded.length - before;
    }

    /** Copies all the notes of an event that has some, and returns the bytes that they take. */
    int copy(int lane, Notes from, int fromLane) {
        int bytes = 0;
        for (int end = from.open(fromLane); from.in.at < end; ) {
            from.in.getCount();
            bytes += copy(lane, from.in);
        }
        return bytes;
    }

    private int begin(int lane, int column) {
        int before = encoded.length;
        encoded.putVarint(lane);
        encoded.putVarint(column);
        newNotes++;
        newMalformed |= column == BatchFormat.MALFORMED;
        return before;
    }

    void keep(int lane) {
        if (events == lanes.length) {
            lanes = Arrays.copyOf(lanes, 2 * events + 1);
            ends = Arrays.copyOf(ends, lanes.length);
        }
        lanes[events] = lane;
        ends[events++] = encoded.length;
        keptNotes += newNotes;
        keptBytes = encoded.length;
        dropNew();
    }

    void dropNew() {
        encoded.length = keptBytes;
        newNotes = 0;
        newMalformed = false;
    }

    void clear() {
        events = 0;
        keptNotes = 0;
        keptBytes = 0;
        dropNew();
    }

    /** The first event from this one on that has notes, or the greatest int. */
    int nextNoted(int lane) {
        int found = Arrays.binarySearch(lanes, 0, events, lane);
        int next = found < 0 ? ~found : found;
        return next < events ? lanes[next] : Integer.MAX_VALUE;
    }

    /** Replaces the detail with that of an event's first note on a column, and returns whether there is one. */
    public boolean find(int lane, int column, StringBuilder detail) {
        detail.setLength(0);
        for (int end = open(lane); in.at < end; ) {
            in.getCount();
            boolean wanted = in.getCount() == column;
            int start = in.at + Integer.BYTES;
            in.skipText();
            if (wanted) {
                Utf8.decode(in.bytes, start, in.at - start, detail);
                return true;
            }
        }
        return false;
    }

    /** Puts the cursor at an event's notes, and returns where they end. */
    private int open(int lane) {
        int found = Arrays.binarySearch(lanes, 0, events, lane);
        in.open(encoded.bytes, found > 0 ? ends[found - 1] : 0);
        return found < 0 ? 0 : ends[found];
    }

    void encode(ByteOutput record) {
        record.putVarint(keptNotes);
        record.putBytes(encoded.bytes, 0, keptBytes);
    }
}
