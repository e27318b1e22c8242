package dev.weir.internal.aggregate;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** A value of one column, or null, in some words of a cell. The first is 0 for null, and else a tag or a text's handle. */
final class KeptValue {
    private static final int LOW = 1;
    private static final int HIGH = 2;

    final int words;

    private final Vector column;
    private final int offset;
    private final TextPool texts;

    /** Its words lie at that offset in a state. */
    KeptValue(Vector column, int offset, TextPool texts) {
        this.column = column;
        this.offset = offset;
        this.texts = texts;
        words = isText() ? 1 : column.type == Type.DECIMAL ? HIGH + 1 : LOW + 1;
    }

    boolean isText() {
        return column.type == Type.TEXT;
    }

    boolean isNull(long[] cells, int state) {
        return cells[state + offset] == 0;
    }

    /** Fills words that refer to nothing, as does {@link #copy}. */
    void take(long[] cells, int state, int lane) {
        int at = state + offset;
        boolean present = column.isPresent(lane);
        if (isText()) {
            cells[at] = present ? texts.store(column, lane) : 0;
            return;
        }
        cells[at] = present ? Numbers.tag(Numbers.scale(column, lane)) : 0;
        cells[at + LOW] = present ? column.values[lane] : 0;
        if (column.type == Type.DECIMAL) {
            cells[at + HIGH] = present ? column.highs[lane] : 0;
        }
    }

    void copy(long[] cells, int into, int from) {
        System.arraycopy(cells, from + offset, cells, into + offset, words);
        if (isText() && !isNull(cells, from)) {
            cells[into + offset] = texts.duplicate(cells[from + offset]);
        }
    }

    void release(long[] cells, int state) {
        if (isText()) {
            texts.free(cells[state + offset]);
        }
    }

    /** Compares two that are not null, as {@code <} and {@code =} do. */
    int compare(long[] cells, int state, long[] others, int other) {
        int a = state + offset;
        int b = other + offset;
        return switch (column.type) {
            case TEXT -> texts.compare(cells[a], others[b]);
            case DOUBLE ->
                Double.compare(
                        Double.longBitsToDouble(cells[a + LOW]) + 0.0, Double.longBitsToDouble(others[b + LOW]) + 0.0);
            case DECIMAL ->
                Decimal128.compare(
                        cells[a + HIGH],
                        cells[a + LOW],
                        Numbers.scaleOf(cells[a]),
                        others[b + HIGH],
                        others[b + LOW],
                        Numbers.scaleOf(others[b]));
            case INTEGER, TIMESTAMP, BOOLEAN -> Long.compare(cells[a + LOW], others[b + LOW]);
        };
    }

    void load(long[] cells, int state, Vector result, int lane) {
        int at = state + offset;
        if (isText()) {
            texts.load(cells[at], result, lane);
        } else if (isNull(cells, state)) {
            result.setNull(lane);
        } else if (column.type == Type.DECIMAL) {
            result.setDecimal(lane, cells[at + HIGH], cells[at + LOW], Numbers.scaleOf(cells[at]));
        } else {
            result.setLong(lane, cells[at + LOW]);
        }
    }

    void write(long[] cells, int state, StateWriter out) {
        if (isText()) {
            texts.write(cells[state + offset], out);
            return;
        }
        for (int word = 0; word < words; word++) {
            out.writeLong(cells[state + offset + word]);
        }
    }

    void read(long[] cells, int state, StateReader in) {
        for (int word = 0; word < words; word++) {
            cells[state + offset + word] = isText() ? texts.read(in) : in.readLong();
        }
    }
}
