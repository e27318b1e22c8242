package dev.weir.internal.watch;

import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;

/** The last few rows, in fixed room: a long text is cut. */
final class RowRing {
    private static final int MOST_TEXT_BYTES = 256;
    private static final int LEAST_TEXT_BYTES = 16;
    private static final int TEXT_BYTES_PER_ROW = 4096;
    private static final Change[] CHANGES = Change.values();

    private final Vector[] columns;
    private final int textBytes;
    private final long[] numbers;
    private final int[] changes;
    private final long[] starts;
    private final long[] ends;
    private long added;

    /** The capacity is a power of two. */
    RowRing(List<Node> nodes, int capacity) {
        long texts = nodes.stream().filter(node -> node.type() == Type.TEXT).count();
        textBytes = (int) Math.max(LEAST_TEXT_BYTES, Math.min(MOST_TEXT_BYTES, TEXT_BYTES_PER_ROW / (texts + 1)));
        columns = nodes.stream().map(node -> new Vector(node.type(), capacity)).toArray(Vector[]::new);
        for (Vector column : columns) {
            column.reserve(column.type == Type.TEXT ? capacity * textBytes : 0);
        }
        numbers = new long[capacity];
        changes = new int[capacity];
        starts = new long[capacity];
        ends = new long[capacity];
    }

    @SuppressWarnings("EnumOrdinal")
    void add(long number, Change change, long start, long end, Vector[] from, int lane) {
        int slot = slot(added++);
        numbers[slot] = number;
        changes[slot] = change.ordinal();
        starts[slot] = start;
        ends[slot] = end;
        for (int i = 0; i < columns.length; i++) {
            if (from[i].type == Type.TEXT && from[i].isPresent(lane)) {
                columns[i].used = slot * textBytes;
                columns[i].setText(slot, from[i].bytes, from[i].textOffset(lane), fittingLength(from[i], lane));
            } else {
                columns[i].copy(slot, from[i], lane);
            }
        }
    }

    /** Makes room for a newer row of the same window, if the last row is of that window. */
    void dropLastIfStartsAt(long start) {
        if (added > 0 && starts[slot(added - 1)] == start) {
            added--;
        }
    }

    private int fittingLength(Vector text, int lane) {
        if (text.textLength(lane) <= textBytes) {
            return text.textLength(lane);
        }
        int length = textBytes;
        while (length > 0 && (text.bytes[text.textOffset(lane) + length] & 0xC0) == 0x80) {
            length--;
        }
        return length;
    }

    private int slot(long index) {
        return (int) index & (numbers.length - 1);
    }

    /** Takes the rows out, oldest first. */
    List<KeptRow> drain() {
        List<KeptRow> rows = new ArrayList<>();
        for (long index = Math.max(0, added - numbers.length); index < added; index++) {
            int slot = slot(index);
            rows.add(new KeptRow(
                    numbers[slot], CHANGES[changes[slot]], starts[slot], ends[slot], copyLane(columns, slot)));
        }
        added = 0;
        return rows;
    }

    private static List<Vector> copyLane(Vector[] from, int lane) {
        List<Vector> own = new ArrayList<>();
        for (Vector column : from) {
            Vector copy = new Vector(column.type, 1);
            copy.copy(0, column, lane);
            own.add(copy);
        }
        return own;
    }
}
