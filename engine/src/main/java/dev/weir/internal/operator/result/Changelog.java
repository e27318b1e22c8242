package dev.weir.internal.operator.result;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.BytePool;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.state.Timelines;
import dev.weir.internal.state.Tuples;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * In update mode, keeps the row last given for each window that can still change: to repeat it as deleted, and to give
 * an open window only if its row differs.
 *
 * <pre>
 * given:  | window id | links | start | end | block of its values |
 * </pre>
 */
public final class Changelog extends RowKeeper implements Section {
    private static final int END = 1;
    private static final int VALUES = 2;
    private static final int USUAL_VALUE_BYTES = 7;

    private final KeyTable keys;
    private final Slab given;
    private final Timelines timelines;
    private final int start;
    private final BytePool pool;
    private final Tuples tuples = new Tuples(false);
    private final Vector[] outputs;
    private final Vector[] deleted;
    private final Window window;
    private final boolean closedIsFinal;

    public Changelog(
            QueryPlan plan, WindowRows rows, Vector[] outputs, KeyTable keys, Outlet outlet, MemoryBudget budget) {
        super(rows, outlet);
        this.keys = keys;
        this.outputs = outputs;
        given = new Slab(budget);
        timelines = new Timelines(keys, given, budget);
        start = given.addWords(3);
        pool = new BytePool(budget);
        deleted =
                Arrays.stream(outputs).map(output -> new Vector(output.type, 1)).toArray(Vector[]::new);
        window = plan.window();
        closedIsFinal = plan.latenessNanos() == 0;
    }

    public static boolean isNeeded(QueryPlan plan) {
        boolean canDelete =
                plan.latenessNanos() > 0 && (plan.having() != null || plan.window() instanceof Window.Sessions);
        return plan.mode() == QueryPlan.OutputMode.UPDATE && (canDelete || plan.triggerNanos() != QueryPlan.OFF);
    }

    @Override
    public void sizeFor(int count) {
        given.sizeFor(count);
        pool.sizeFor(count, USUAL_VALUE_BYTES * outputs.length);
    }

    @Override
    void put(Change change, int key, long id, long windowStart, long windowEnd, int lane) {
        int row = key == NONE ? NONE : timelines.find(key, id);
        if (key == NONE || (change == Change.CLOSED && closedIsFinal)) {
            remove(key, row);
        } else {
            ByteOutput values = tuples.encode(outputs, lane);
            if (row != NONE && change == Change.OPEN && pool.holds(block(row), values.bytes, 0, values.length)) {
                return;
            }
            if (row == NONE) {
                keys.hold(key);
                row = timelines.insert(key, timelines.floor(key, id), id);
            } else {
                pool.free(block(row));
            }
            store(row, windowStart, windowEnd, pool.add(values.bytes, 0, values.length));
        }
        outlet.row(change, windowStart, windowEnd, outputs, lane);
    }

    /** Gives the window's last row again as deleted, if it had one. */
    @Override
    public void retract(int key, long id) {
        int row = timelines.find(key, id);
        if (row == NONE) {
            return;
        }
        giveAgain(row, Change.DELETED);
        remove(key, row);
    }

    /** Gives every row that is kept once more. */
    public void recall(long watermark) {
        for (int key = keys.after(NONE); key != NONE; key = keys.after(key)) {
            for (int row = timelines.first(key); row != NONE; row = timelines.next(row)) {
                giveAgain(
                        row, window.isClosed(given.words[row + start + END], watermark) ? Change.CLOSED : Change.OPEN);
            }
        }
    }

    private void giveAgain(int row, Change change) {
        for (Vector column : deleted) {
            column.reset();
        }
        tuples.decode(pool.bytes(), pool.offset(block(row)), deleted, 0);
        outlet.row(change, given.words[row + start], given.words[row + start + END], deleted, 0);
    }

    @Override
    public void forget(int key, long lastId) {
        for (int row = timelines.first(key);
                row != NONE && timelines.position(row) <= lastId;
                row = timelines.first(key)) {
            remove(key, row);
        }
    }

    private void store(int row, long windowStart, long windowEnd, int block) {
        given.words[row + start] = windowStart;
        given.words[row + start + END] = windowEnd;
        given.words[row + start + VALUES] = block;
    }

    private int block(int row) {
        return given.low(row + start + VALUES);
    }

    private void remove(int key, int row) {
        if (row != NONE) {
            pool.free(block(row));
            timelines.remove(key, row);
            given.free(row);
            keys.release(key);
        }
    }

    @Override
    public String layout() {
        return "given rows";
    }

    @Override
    public void write(StateWriter out) {
        IntConsumer content = row -> {
            out.writeLong(given.words[row + start]);
            out.writeLong(given.words[row + start + END]);
            out.writeBytes(pool.bytes(), pool.offset(block(row)), pool.length(block(row)));
        };
        for (int key = keys.after(NONE); key != NONE; key = keys.after(key)) {
            timelines.write(key, out, content);
        }
    }

    @Override
    public void read(StateReader in) {
        for (int next = keys.after(NONE); next != NONE; next = keys.after(next)) {
            int key = next;
            timelines.read(key, in, row -> {
                long windowStart = in.readLong();
                long windowEnd = in.readLong();
                byte[] values = in.readBytes();
                store(row, windowStart, windowEnd, pool.add(values, 0, values.length));
                keys.hold(key);
            });
        }
    }
}
