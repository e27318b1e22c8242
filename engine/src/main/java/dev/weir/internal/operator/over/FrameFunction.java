package dev.weir.internal.operator.over;

import dev.weir.internal.plan.OverClause;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Rings;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** An aggregate over a frame. This decides which rows are in it, and a subclass keeps them in a ring. */
abstract class FrameFunction implements PartitionFunction {
    /** Whether no row ever leaves. The ring is then not used. */
    final boolean unbounded;

    /** Whether an entry of the ring starts with its time. */
    final boolean timed;

    final LongPool pool;
    final Rings rings;
    final Vector result;

    private final boolean seesPeers;
    private final long preceding;
    private final long[] times;
    private final @Nullable Vector filter;

    /** The vectors are in the lanes that the function takes. */
    @SuppressWarnings("ArrayRecordComponent")
    record Parts(
            OverClause clause,
            KeyTable keys,
            long[] times,
            @Nullable Vector filter,
            Vector result,
            MemoryBudget budget) {}

    /** An entry has that many words after its time. */
    FrameFunction(Parts parts, int words) {
        seesPeers = parts.clause.frame() != OverClause.Frame.ROWS;
        preceding = parts.clause.preceding();
        unbounded = parts.clause.frame() == OverClause.Frame.NONE || preceding == OverClause.UNBOUNDED;
        timed = seesPeers && !unbounded;
        times = parts.times;
        filter = parts.filter;
        result = parts.result;
        pool = new LongPool(parts.budget);
        rings = new Rings(
                parts.keys, pool, words + (timed ? 1 : 0), seesPeers || unbounded ? Long.MAX_VALUE : preceding + 1);
    }

    /** Adds a lane that has passed the filter to the frame, and to the newest entry if there is a ring. */
    abstract void add(int key, int lane);

    /** Takes the oldest entry out of the frame. The caller then removes it from the ring. */
    abstract void evict(int key);

    abstract void finish(int key, int lane);

    /** Whether one entry can hold all rows of a time. */
    abstract boolean sharesEntries();

    @Override
    public final long touch(int[] keys, int count) {
        return rings.touchEnds(keys, count);
    }

    @Override
    public final void enter(int key, int lane) {
        if (seesPeers) {
            take(key, lane);
        }
    }

    @Override
    public final void give(int key, int lane) {
        if (!seesPeers) {
            take(key, lane);
        }
        finish(key, lane);
    }

    private void take(int key, int lane) {
        if (timed) {
            moveTo(key, times[lane]);
        } else if (!unbounded) {
            if (rings.count(key) > preceding) {
                evict(key);
                rings.removeFirst(key);
            }
            rings.append(key);
        }
        if (filter == null || filter.isTrue(lane)) {
            add(key, lane);
        }
    }

    private void moveTo(int key, long time) {
        long earliest = Times.minus(time, preceding);
        while (rings.count(key) > 0 && timeAt(key, 0) < earliest) {
            evict(key);
            rings.removeFirst(key);
        }
        if (!sharesEntries() || rings.count(key) == 0 || timeAt(key, rings.count(key) - 1) != time) {
            appendAt(key, time);
        }
    }

    private void appendAt(int key, long time) {
        int entry = rings.append(key);
        pool.words()[entry] = time;
    }

    private long timeAt(int key, int place) {
        return pool.words()[rings.at(key, place)];
    }

    /** The address of the words of an entry, after its time. */
    final int entry(int key, int place) {
        return rings.at(key, place) + (timed ? 1 : 0);
    }

    /** Writes the entries: the time of each if it has one, then whatever {@code content} writes for its place. */
    final void writeEntries(int key, StateWriter out, IntConsumer content) {
        out.writeLong(rings.count(key));
        for (int place = 0; place < rings.count(key); place++) {
            if (timed) {
                out.writeLong(timeAt(key, place));
            }
            content.accept(place);
        }
    }

    final void readEntries(int key, StateReader in, IntConsumer content) {
        for (int place = 0, count = in.readInt(); place < count; place++) {
            appendAt(key, timed ? in.readLong() : 0);
            content.accept(place);
        }
    }
}
