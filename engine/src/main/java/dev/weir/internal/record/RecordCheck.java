package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.List;

/** Decodes a whole record and validates every byte. {@link RecordView}, on the hot path, trusts its input. */
public final class RecordCheck {
    /** What is wrong with a record. The message is a clause, such as "it is cut short". */
    public static final class Flaw extends Exception {
        Flaw(String clause) {
            super(clause);
        }
    }

    private static final RecordKind[] KINDS = RecordKind.values();
    private static final int ALL_FLAGS = BatchFormat.HAS_POSITION | BatchFormat.HAS_NOTES | BatchFormat.HAS_RAW;

    private final List<Node.Field> columns;
    private final ByteInput in = new ByteInput();
    private final BitPacking packing;
    private final long[] numbers;
    private final byte[] states;
    private int count;

    public RecordCheck(List<Node.Field> columns) {
        this.columns = columns;
        int capacity = BatchFormat.capacity(columns.size());
        packing = new BitPacking(capacity);
        numbers = new long[capacity];
        states = new byte[capacity];
    }

    /** Returns the kind of a sound record, which may name any of the first {@code sources} sources of this stream. */
    public RecordKind check(byte[] payload, int length, int sources) throws Flaw {
        // In a copy of just this length, a read past the end fails instead of finding an earlier record's bytes.
        in.open(Arrays.copyOf(payload, length), 0);
        RecordKind kind;
        try {
            kind = checkRecord(sources);
        } catch (IndexOutOfBoundsException pastTheEnd) {
            throw cutShort();
        }
        if (in.at < length) {
            throw new Flaw("its content ends at byte " + in.at + " of " + length);
        }
        return kind;
    }

    /** Checks the body of a record of events where it lies, and returns where it ends, which is at most {@code limit}. */
    int checkBody(byte[] bytes, int start, int limit) throws Flaw {
        in.open(bytes, start);
        try {
            checkBatch();
        } catch (IndexOutOfBoundsException pastTheEnd) {
            throw cutShort();
        } catch (Flaw flaw) {
            throw in.at > limit ? cutShort() : flaw;
        }
        if (in.at > limit) {
            throw cutShort();
        }
        return in.at;
    }

    static Flaw cutShort() {
        return new Flaw("its content is cut short");
    }

    private RecordKind checkRecord(int sources) throws Flaw {
        RecordKind kind = KINDS[within(in.getByte(), 0, KINDS.length - 1, "its kind")];
        in.getWord();
        long source = in.getVarint();
        boolean namesSource = switch (kind) {
            case START, CATALOG, TICK, SOURCE -> false;
            case END -> source != RecordKind.ALL_SOURCES;
            case EVENTS, CONTEXT, WATERMARK, REPLACEMENT, RETIREMENT -> true;
        };
        if (namesSource && (source < 0 || source > Integer.MAX_VALUE || SourceId.place((int) source) >= sources)) {
            throw new Flaw("it names source " + source + ", which does not exist");
        }
        switch (kind) {
            case START, TICK, END -> {}
            case SOURCE, CONTEXT -> checkText();
            case CATALOG -> skip(in.getVarint());
            case WATERMARK, REPLACEMENT, RETIREMENT -> in.getVarint();
            case EVENTS -> checkBatch();
        }
        return kind;
    }

    private void checkBatch() throws Flaw {
        count = within(in.getVarint(), 1, numbers.length, "its number of events");
        int flags = within(in.getByte(), 0, ALL_FLAGS, "its byte of flags");
        for (int part = 0; (flags & BatchFormat.HAS_POSITION) != 0 && part < BatchFormat.POSITION_PARTS; part++) {
            in.getVarint();
        }
        // A bad value comes with a note, and the engine looks for one only in a batch that has notes.
        int worstState = (flags & BatchFormat.HAS_NOTES) != 0 ? Vector.BAD : Vector.NULL;
        for (int column = 0; column < columns.size(); column++) {
            if (column != Node.Field.PROCESSING_TIME.index()) {
                checkColumn(columns.get(column).type(), worstState);
            }
        }
        if ((flags & BatchFormat.HAS_NOTES) != 0) {
            checkNotes();
        }
        if ((flags & BatchFormat.HAS_RAW) != 0) {
            unpack();
            checkTexts();
        }
    }

    private void checkColumn(Type type, int worstState) throws Flaw {
        int shape = within(in.getByte(), BatchFormat.ALL_PRESENT, BatchFormat.MIXED, "the shape of a column");
        if (shape == BatchFormat.ALL_NULL) {
            return;
        }
        Arrays.fill(states, 0, count, Vector.PRESENT);
        for (int lane = 0; shape == BatchFormat.MIXED && lane < count; lane++) {
            states[lane] = (byte) within(in.getByte(), Vector.PRESENT, worstState, "the state of a value");
        }
        switch (type) {
            case INTEGER, DOUBLE, TIMESTAMP -> unpack();
            case BOOLEAN -> unpackWithin(0, 1, "a boolean");
            case TEXT -> checkTexts();
            case DECIMAL -> {
                unpack();
                unpackWithin(-BatchFormat.MAX_SCALE, BatchFormat.MAX_SCALE, "the scale of a decimal");
            }
        }
    }

    private void checkNotes() throws Flaw {
        int lane = 0;
        for (int left = within(in.getVarint(), 1, in.bytes.length, "its number of notes"); left > 0; left--) {
            lane = within(in.getVarint(), lane, count - 1, "the event of a note");
            within(in.getVarint(), BatchFormat.MALFORMED, columns.size() - 1, "the column of a note");
            int textAt = in.at + Integer.BYTES;
            checkText();
            within(in.at - textAt, 0, Notes.MAX_BYTES, "the length of a note");
        }
    }

    private void checkTexts() throws Flaw {
        unpack();
        long total = 0;
        for (int lane = 0; lane < count; lane++) {
            total += within(numbers[lane], 0, in.bytes.length, "the length of a text");
        }
        if (in.getVarint() != total) {
            throw new Flaw("the lengths of its texts do not add up to their total");
        }
        skip(total);
    }

    private void checkText() throws Flaw {
        int length = ByteArrays.getInt(in.bytes, in.at);
        in.at += Integer.BYTES;
        skip(length);
    }

    private void skip(long textBytes) throws Flaw {
        in.at += within(textBytes, 0, in.bytes.length - in.at, "the length of a text");
    }

    private void unpackWithin(int least, int greatest, String what) throws Flaw {
        unpack();
        for (int lane = 0; lane < count; lane++) {
            if (states[lane] == Vector.PRESENT) {
                within(numbers[lane], least, greatest, what);
            }
        }
    }

    private void unpack() throws Flaw {
        int start = in.at;
        in.getVarint();
        if (count > 1 && within(in.getByte(), 0, Long.SIZE, "the width of a column") > 0) {
            within(in.getByte(), 0, BitPacking.GREATEST_POWER, "the unit of a column");
        }
        in.at = start;
        packing.read(in, numbers, count);
    }

    static int within(long value, int least, int greatest, String what) throws Flaw {
        if (value < least || value > greatest) {
            throw new Flaw(what + " is " + value + ", and must be from " + least + " to " + greatest);
        }
        return (int) value;
    }
}
