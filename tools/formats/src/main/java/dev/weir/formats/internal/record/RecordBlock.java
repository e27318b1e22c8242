package dev.weir.formats.internal.record;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The values of some consecutive records, still as text, so that they can be converted a column at a time. A record's
 * place in the block is its lane. Its values stay in the reader's buffer where they can, and are copied to the spill
 * area if they had to be rewritten, as when quotes were undoubled.
 */
public final class RecordBlock {
    public final int capacity;
    public int count;

    // These are indexed by column and then by lane. The types are those of Extractor.
    public final byte[][] types;
    public final int[][] starts;
    public final int[][] ends;

    /** The records that are malformed or have a bad value. */
    private final BitSet flawed;

    /** Why a record is malformed. */
    private final @Nullable String[] faults;

    private final boolean[] isSpilled;
    private byte[] buffer = {};
    private byte[] spill = {};
    private int spillUsed;
    private boolean hasSpills;
    private boolean hasFaults;

    /** The block has one more column than is extracted, for the text of a computed time. */
    public RecordBlock(int extracted, int capacity) {
        int columns = extracted + 1;
        this.capacity = capacity;
        types = new byte[columns][capacity];
        starts = new int[columns][capacity];
        ends = new int[columns][capacity];
        flawed = new BitSet(capacity);
        faults = new String[capacity];
        isSpilled = new boolean[capacity];
    }

    /** Empties the block for records that lie in this buffer. */
    public void clear(byte[] recordBuffer) {
        buffer = recordBuffer;
        count = 0;
        flawed.clear();
        spillUsed = 0;
        hasSpills = false;
        if (hasFaults) {
            Arrays.fill(faults, null);
            hasFaults = false;
        }
    }

    /** The array that a record's starts and ends refer to. */
    public byte[] bytes(int lane) {
        return hasSpills && isSpilled[lane] ? spill : buffer;
    }

    public void markFlawed(int lane) {
        flawed.set(lane);
    }

    /** The first of these lanes that is flawed, or else their end. */
    public int findFlaw(int from, int to) {
        int lane = flawed.nextSetBit(from);
        return lane < 0 ? to : Math.min(lane, to);
    }

    @Nullable
    public String fault(int lane) {
        return faults[lane];
    }

    @SuppressWarnings("ReferenceEquality")
    public void add(Extractor values) {
        int lane = count++;
        types[types.length - 1][lane] = Extractor.NULL;
        for (int column = 0; column < values.types.length; column++) {
            types[column][lane] = values.types[column];
            starts[column][lane] = values.starts[column];
            ends[column][lane] = values.ends[column];
        }
        isSpilled[lane] = values.bytes != buffer;
        if (isSpilled[lane]) {
            hasSpills = true;
            spill(values.bytes, lane);
        }
    }

    /** Gives the last record one more value, which lies elsewhere. */
    public void addToLast(int column, byte[] text, int length) {
        int lane = count - 1;
        if (!isSpilled[lane]) {
            isSpilled[lane] = true;
            hasSpills = true;
            spill(buffer, lane);
        }
        types[column][lane] = length == 0 ? Extractor.NULL : Extractor.STRING;
        starts[column][lane] = 0;
        ends[column][lane] = length;
        spill(text, column, lane);
    }

    /** Adds records whose values lie in the buffer, for the caller to fill in. Returns the first one's lane. */
    public int addLanes(int records) {
        int first = count;
        count += records;
        Arrays.fill(isSpilled, first, count, false);
        return first;
    }

    public void addMalformed(String fault) {
        int lane = count++;
        for (byte[] column : types) {
            column[lane] = Extractor.NULL;
        }
        flawed.set(lane);
        faults[lane] = fault;
        hasFaults = true;
    }

    private void spill(byte[] from, int lane) {
        for (int column = 0; column < types.length; column++) {
            spill(from, column, lane);
        }
    }

    private void spill(byte[] from, int column, int lane) {
        if (types[column][lane] >= Extractor.STRING) {
            int length = ends[column][lane] - starts[column][lane];
            if (spillUsed + length > spill.length) {
                spill = Arrays.copyOf(spill, 2 * (spillUsed + length));
            }
            System.arraycopy(from, starts[column][lane], spill, spillUsed, length);
            starts[column][lane] = spillUsed;
            spillUsed += length;
            ends[column][lane] = spillUsed;
        }
    }
}
