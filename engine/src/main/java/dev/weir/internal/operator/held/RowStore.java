package dev.weir.internal.operator.held;

import dev.weir.internal.operator.BadValues;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.BytePool;
import dev.weir.internal.state.FreeRecords;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rows that a step keeps of one input, with just the columns that later steps read. {@link Slab#NONE} is a row of nulls.
 *
 * <pre>
 * row:  | two bits for the state of each column, and the mark | a word for each value; three for a decimal ... |
 * </pre>
 *
 * A text lies in a pool, as do the words that say why a value is bad.
 */
public final class RowStore {
    private static final int NULL = 0;
    private static final int PRESENT = 1;
    private static final int BAD = 2;
    private static final int STATE_BITS = 2;
    private static final long MARK = 1;

    /** One kept column: where its values come from, and where they and their states lie in a row. */
    public record Column(int index, String name, Vector input, int word, int stateWord, int stateShift) {}

    private final Slab rows;
    private final FreeRecords slots;
    private final BytePool texts;
    private final BadValues badValues;

    /** In the order of their indexes, which is also that of a snapshot. */
    private Column[] columns = new Column[0];

    private Column[] storedOrder = columns;
    private int stateWord;
    private int stateShift = STATE_BITS;
    private boolean usesPool;
    private long size;

    public RowStore(BadValues badValues, MemoryBudget budget) {
        this.badValues = badValues;
        rows = new Slab(budget);
        slots = new FreeRecords(rows, budget);
        texts = new BytePool(budget);
        stateWord = rows.addWords(1);
    }

    /** Adds a column to those that each row stores. It must be called before the first row is added. */
    public Column carry(int index, String name, Supplier<Vector> input) {
        for (Column column : columns) {
            if (column.index == index) {
                return column;
            }
        }
        if (stateShift == Long.SIZE) {
            stateWord = rows.addWords(1);
            stateShift = 0;
        }
        Vector values = input.get();
        Column added = new Column(
                index, name, values, rows.addWords(values.type == Type.DECIMAL ? 3 : 1), stateWord, stateShift);
        stateShift += STATE_BITS;
        columns = Stream.concat(Stream.of(columns), Stream.of(added))
                .sorted(Comparator.comparingInt(Column::index))
                .toArray(Column[]::new);
        return added;
    }

    /** Stores the lanes at the places {@code [from, to)} of a batch's selection, as the rows {@code into[place]}. */
    public void add(Batch batch, int from, int to, int[] into) {
        size += to - from;
        for (int place = from; place < to; place++) {
            into[place] = slots.allocate();
        }
        for (Column column : columns) {
            Vector input = column.input;
            if (input.dense && input.type != Type.TEXT && input.type != Type.DECIMAL) {
                storeWords(column, batch.lanes, from, to, into);
                continue;
            }
            for (int place = from; place < to; place++) {
                int lane = batch.lanes[place];
                if (input.isPresent(lane)) {
                    store(column, lane, into[place]);
                } else if (input.states[lane] == Vector.BAD) {
                    String why = badValues.explainForLater(batch.origin, input, lane, column.name);
                    storeText(column, into[place], BAD, why.getBytes(StandardCharsets.UTF_8));
                }
            }
        }
    }

    private void storeWords(Column column, int[] lanes, int from, int to, int[] rowOfPlace) {
        long[] words = rows.words;
        long[] values = column.input.values;
        long present = (long) PRESENT << column.stateShift;
        for (int place = from; place < to; place++) {
            words[rowOfPlace[place] + column.word] = values[lanes[place]];
            words[rowOfPlace[place] + column.stateWord] |= present;
        }
    }

    private void store(Column column, int lane, int row) {
        Vector input = column.input;
        long[] words = rows.words;
        int at = row + column.word;
        setState(column, row, PRESENT);
        if (input.type == Type.TEXT) {
            words[at] = addText(input.bytes, input.textOffset(lane), input.textLength(lane));
            return;
        }
        words[at] = input.values[lane];
        if (input.type == Type.DECIMAL) {
            words[at + 1] = input.highs[lane];
            words[at + 2] = input.scales[lane];
        }
    }

    private void storeText(Column column, int row, int state, byte[] text) {
        setState(column, row, state);
        rows.words[row + column.word] = addText(text, 0, text.length);
    }

    /** Copies a text into the pool, and returns its offset and length, packed as in a {@link Vector}. */
    private long addText(byte[] bytes, int offset, int length) {
        usesPool = true;
        return (long) texts.offset(texts.add(bytes, offset, length)) << 32 | length;
    }

    private void setState(Column column, int row, long state) {
        rows.words[row + column.stateWord] |= state << column.stateShift;
    }

    private int state(Column column, int row) {
        return (int) (rows.words[row + column.stateWord] >>> column.stateShift) & 3;
    }

    private boolean isPooled(Column column, int row) {
        return state(column, row) == BAD || (column.input.type == Type.TEXT && state(column, row) == PRESENT);
    }

    /** The value of a column that is one word and present, such as a time. */
    public long word(Column column, int row) {
        return rows.words[row + column.word];
    }

    /** Notes that a row has had a match. */
    public void mark(int row) {
        rows.words[row] |= MARK;
    }

    public boolean isMarked(int row) {
        return (rows.words[row] & MARK) != 0;
    }

    /** Shows a column of some rows in the first lanes of a vector, until the next row is added or freed. */
    public void gather(Column column, int[] rowOfLane, int lanes, Vector into) {
        long[] words = rows.words;
        int all = PRESENT;
        for (int lane = 0; lane < lanes; lane++) {
            into.values[lane] = words[rowOfLane[lane] + column.word];
            all &= state(column, rowOfLane[lane]);
        }
        into.bytes = texts.bytes();
        into.dense = true;
        into.setPresent(0, lanes);
        for (int lane = 0; all != PRESENT && lane < lanes; lane++) {
            int state = state(column, rowOfLane[lane]);
            if (state == NULL) {
                into.setNull(lane);
            } else if (state == BAD) {
                String why =
                        new String(into.bytes, into.textOffset(lane), into.textLength(lane), StandardCharsets.UTF_8);
                into.setBad(lane, badValues.causeOf(why));
            }
        }
        if (into.type == Type.DECIMAL) {
            gatherDecimals(column, rowOfLane, lanes, into);
        }
    }

    private void gatherDecimals(Column column, int[] rowOfLane, int lanes, Vector into) {
        long[] words = rows.words;
        long unlike = 0;
        for (int lane = 0; lane < lanes; lane++) {
            into.highs[lane] = words[rowOfLane[lane] + column.word + 1];
            into.scales[lane] = (int) words[rowOfLane[lane] + column.word + 2];
            unlike |= (into.highs[lane] ^ into.values[lane] >> 63) | (into.scales[lane] ^ into.scales[0]);
        }
        into.uniform = unlike == 0 && into.dense;
    }

    public void free(int row) {
        for (int i = 0; usesPool && i < columns.length; i++) {
            if (isPooled(columns[i], row)) {
                long text = word(columns[i], row);
                texts.free(texts.blockAt((int) (text >>> 32)), (int) text);
            }
        }
        slots.free(row);
        size--;
    }

    public long size() {
        return size;
    }

    /** Writes which columns it keeps, so that rows are never read as those of other columns. They go by name, since fields can move. */
    public void writeColumns(StateWriter out) {
        out.writeStrings(labels());
    }

    public void checkColumns(StateReader in) {
        List<String> stored = in.readStrings();
        List<String> own = new ArrayList<>(labels());
        if (!stored.stream().sorted().toList().equals(own.stream().sorted().toList())) {
            throw new IllegalStateException("the step kept the columns " + stored);
        }
        storedOrder = new Column[columns.length];
        for (int i = 0; i < columns.length; i++) {
            int place = own.indexOf(stored.get(i));
            storedOrder[i] = columns[place];
            own.set(place, "");
        }
    }

    private List<String> labels() {
        return Stream.of(columns)
                .map(column -> column.name + " " + column.input.type.label())
                .toList();
    }

    public void write(int row, StateWriter out) {
        out.writeBoolean(isMarked(row));
        for (Column column : columns) {
            out.writeLong(state(column, row));
            long value = word(column, row);
            if (isPooled(column, row)) {
                out.writeBytes(texts.bytes(), (int) (value >>> 32), (int) value);
            } else if (state(column, row) == PRESENT) {
                for (int word = 0; word < words(column); word++) {
                    out.writeLong(rows.words[row + column.word + word]);
                }
            }
        }
    }

    public int read(StateReader in) {
        int row = slots.allocate();
        size++;
        if (in.readBoolean()) {
            mark(row);
        }
        for (Column column : storedOrder) {
            int state = in.readInt();
            setState(column, row, state);
            if (isPooled(column, row)) {
                storeText(column, row, state, in.readBytes());
            } else if (state == PRESENT) {
                for (int word = 0; word < words(column); word++) {
                    rows.words[row + column.word + word] = in.readLong();
                }
            }
        }
        return row;
    }

    private static int words(Column column) {
        return column.input.type == Type.DECIMAL ? 3 : 1;
    }

    /** Compares two rows by a column with no bad value, as a term of ORDER BY does. */
    public int compare(Column column, QueryPlan.Sort sort, int row, int other) {
        if (state(column, row) != PRESENT || state(column, other) != PRESENT) {
            int nullsFirst = Integer.compare(state(column, row), state(column, other));
            return sort.nullsFirst() ? nullsFirst : -nullsFirst;
        }
        long[] words = rows.words;
        int a = row + column.word;
        int b = other + column.word;
        int ascending = switch (column.input.type) {
            case INTEGER, BOOLEAN, TIMESTAMP -> Long.compare(words[a], words[b]);
            case DOUBLE ->
                Double.compare(Double.longBitsToDouble(words[a]) + 0.0, Double.longBitsToDouble(words[b]) + 0.0);
            case DECIMAL ->
                Decimal128.compare(
                        words[a + 1], words[a], (int) words[a + 2], words[b + 1], words[b], (int) words[b + 2]);
            case TEXT ->
                Arrays.compareUnsigned(
                        texts.bytes(),
                        rows.high(a),
                        rows.high(a) + rows.low(a),
                        texts.bytes(),
                        rows.high(b),
                        rows.high(b) + rows.low(b));
        };
        return sort.descending() ? -ascending : ascending;
    }
}
