package dev.weir.internal.record;

import static dev.weir.internal.record.BatchFormat.POSITION_PARTS;

import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** Where the events of a batch came from: each one's raw record and line, and the position after it. */
public final class Origins {
    public Vector raw = new Vector(Type.TEXT, 0);
    public long[] lines = new long[0];

    /** False only if no event has a raw record. */
    boolean anyRaw;
    /** False only if no event has a position. */
    boolean anyPosition;

    private long[] positions = new long[0];
    private boolean[] hasPosition = new boolean[0];

    void widen(int lanes) {
        raw = raw.widened(lanes);
        lines = Arrays.copyOf(lines, lanes);
        positions = Arrays.copyOf(positions, POSITION_PARTS * lanes);
        hasPosition = Arrays.copyOf(hasPosition, lanes);
    }

    public void setRaw(int lane, byte[] utf8, int offset, int length, long line) {
        anyRaw = true;
        raw.setText(lane, utf8, offset, length);
        lines[lane] = line;
    }

    /** For events whose records were written straight into {@link #raw}. */
    public void setLines(int lane, long[] from, int start, int count) {
        anyRaw = true;
        System.arraycopy(from, start, lines, lane, count);
    }

    public void setPosition(int lane, long offset, long line, long mark) {
        anyPosition = true;
        hasPosition[lane] = true;
        positions[POSITION_PARTS * lane] = offset;
        positions[POSITION_PARTS * lane + 1] = line;
        positions[POSITION_PARTS * lane + 2] = mark;
    }

    public boolean hasPosition(int lane) {
        return hasPosition[lane];
    }

    /** The offset, the line or the mark. */
    public long position(int lane, int part) {
        return positions[POSITION_PARTS * lane + part];
    }

    void copy(int lane, Origins from, int start, int count) {
        for (int i = 0; from.anyRaw && !anyRaw && i < count; i++) {
            anyRaw = from.raw.isPresent(start + i);
        }
        if (from.anyRaw && anyRaw) {
            raw.copy(lane, from.raw, start, count);
            setLines(lane, from.lines, start, count);
        }
        if (from.anyPosition) {
            anyPosition = true;
            System.arraycopy(from.hasPosition, start, hasPosition, lane, count);
            System.arraycopy(
                    from.positions, POSITION_PARTS * start, positions, POSITION_PARTS * lane, POSITION_PARTS * count);
        }
    }

    void blank(int lane) {
        raw.takeBack(lane);
        lines[lane] = 0;
        hasPosition[lane] = false;
    }

    void clear(int lanes) {
        if (anyRaw) {
            raw.clear(lanes);
            Arrays.fill(lines, 0, lanes, 0);
        }
        if (anyPosition) {
            Arrays.fill(hasPosition, 0, lanes, false);
        }
        anyRaw = false;
        anyPosition = false;
    }

    /** Gives the record the last position among the first events. */
    void findPosition(int events, SourceRecord into) {
        for (int lane = events - 1; anyPosition && lane >= 0 && !into.hasPosition; lane--) {
            if (hasPosition[lane]) {
                into.hasPosition = true;
                System.arraycopy(positions, POSITION_PARTS * lane, into.position, 0, POSITION_PARTS);
            }
        }
    }
}
