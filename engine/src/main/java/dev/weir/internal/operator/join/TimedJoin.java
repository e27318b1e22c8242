package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.held.HeldClock;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.IntList;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.SearchedRows;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.SortedRows;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.WatermarkTrack;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.stream.Stream;

/**
 * What as-of and interval joins share. Each side keeps its rows by key and time, and has a queue of the keys that must be
 * looked at when its watermark reaches some time. An event behind its own stream's watermark is late.
 */
abstract sealed class TimedJoin implements JoinOperator permits AsOfJoin, IntervalJoin {
    /** How many keys have their rows prefetched together. That many fit in the cache. */
    private static final int GROUP = 64;

    final JoinPlan.Span span;
    final KeyTable keys;
    final Side left;
    final Side right;
    final JoinedRows output;

    private final JoinKeys lookup;
    private final JoinParts parts;
    private final int[] due = new int[GROUP];
    private final IntList dropped;
    private long lateEvents;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    long warmed;

    TimedJoin(JoinParts parts) {
        this.parts = parts;
        span = parts.plan().span();
        dropped = new IntList(parts.budget());
        JoinInput lefts = new JoinInput(parts.plan().left(), parts.left(), parts);
        JoinInput rights = new JoinInput(parts.plan().right(), parts.right().get(), parts);
        lookup = new JoinKeys(lefts, rights, parts.budget());
        keys = lookup.table;
        left = lefts.filter.feed(new Side(lefts));
        right = rights.filter.feed(new Side(rights));
        output = new JoinedRows(lefts, rights, parts);
    }

    /** Takes a row that is not late, and that has a key unless its side is outer. It must hold the row or discard it. */
    abstract void add(Side side, int key, boolean hasKey, long time, int row);

    /** The side's watermark has reached a time at which the key was to be looked at. */
    abstract void wake(Side side, int key, long at);

    /** Whether a side's rows are taken one by one in the order of their times. Otherwise they are only searched. */
    abstract boolean keepsOrder(Side side);

    /** Drops those of a key's rows that can match no more, on a side that does not keep order. */
    abstract void dropUseless(Side side, int key);

    /** Whether a row mostly looks for its partners when it is added, and not later. */
    abstract boolean meetsOnArrival();

    final Side opposite(Side side) {
        return side.equals(left) ? right : left;
    }

    /** The first watermark that is past a time plus a distance. */
    static long past(long time, long distance) {
        return Times.plus(Times.plus(time, distance), 1);
    }

    /** One side, and the operator that takes its rows. */
    final class Side extends Operator {
        final JoinInput input;
        final SearchedRows searched;

        /** Has every row if this side keeps order, and otherwise only those that overflow from {@link #searched}. */
        final SortedRows rows;

        final KeyQueue wakes;

        long watermark = Times.MINUS_INFINITY;
        long rowCount;

        private final long[] times;
        private final Clock clock;
        private final WatermarkTrack track;
        private final int[] added;
        private HeldClock[] clocks = new HeldClock[0];
        private long dueAt = Times.MINUS_INFINITY;
        private long greatestTime = Times.MINUS_INFINITY;
        private boolean ended;

        Side(JoinInput input) {
            this.input = input;
            rows = new SortedRows(keys, parts.budget());
            searched = new SearchedRows(keys, rows, parts.budget());
            wakes = new KeyQueue(keys, parts.budget());
            times = input.filter.needTime(null).values;
            clock = input.edge.clock(input.plan.time(), parts.plan().zone());
            track = new WatermarkTrack(input.capacity());
            added = new int[input.capacity()];
        }

        void hold(int key, long time, int row) {
            keys.hold(key);
            rowCount++;
            if (!keepsOrder(this)) {
                if (searched.isFull(key)) {
                    dropUseless(this, key);
                    searched.makeRoom(key);
                }
                searched.add(key, time, row);
                return;
            }
            rows.add(key, time, row);
            for (HeldClock held : clocks) {
                held.hold(row);
            }
        }

        /** Stops holding the key's first row, and returns it for the caller to discard. */
        int releaseFirst(int key) {
            int row = rows.removeFirst(key);
            keys.release(key);
            rowCount--;
            for (HeldClock held : clocks) {
                held.release(row);
            }
            return row;
        }

        /** See {@link SearchedRows#removeUpTo}. */
        void dropUpTo(int key, long latest, int spared) {
            searched.removeUpTo(key, latest, spared, dropped);
            for (int i = 0; i < dropped.size(); i++) {
                keys.release(key);
                discard(dropped.get(i));
            }
            rowCount -= dropped.size();
            dropped.clear();
        }

        /** Whether a later step's watermark waits for its rows. */
        boolean holdsBackTime() {
            return clocks.length > 0;
        }

        void discard(int row) {
            output.discard(input, row);
        }

        /** Sets a timer for the key, at a time that is not before this side's watermark. */
        void wakeAt(long time, int key) {
            wakes.add(time, key);
            dueAt = Math.min(dueAt, time);
        }

        @Override
        public void push(Batch batch) {
            lookup.resolve(input, batch);
            track.follow(batch.watermarks, batch.size, clock);
            for (int from = 0; from < batch.count; ) {
                int late = batch.origin instanceof Scan scan
                        ? scan.firstLate(batch.lanes, from, batch.count)
                        : batch.count;
                addAll(batch, from, late);
                if (late < batch.count) {
                    // Give the rows of earlier events first, so that rows and rejects keep their order.
                    reach(track.before(batch.lanes[late]));
                    output.flush();
                    lateEvents++;
                    ((Scan) batch.origin).rejectAsLate(batch.lanes[late], parts.outlet());
                }
                from = late + 1;
            }
            reach(watermark);
            finish();
        }

        private void addAll(Batch batch, int from, int to) {
            input.rows.add(batch, from, to, added);
            for (int first = from; first < to; first += GROUP) {
                int end = Math.min(to, first + GROUP);
                warmed = searched.touchNext(lookup.found, first, end);
                if (meetsOnArrival()) {
                    warmed += opposite(this).searched.touchAll(lookup.found, first, end);
                }
                addGroup(batch, first, end);
            }
        }

        private void addGroup(Batch batch, int from, int to) {
            for (int place = from; place < to; place++) {
                int lane = batch.lanes[place];
                if (track.last() >= dueAt) {
                    reach(track.before(lane));
                }
                boolean hasKey = input.hasKey(lane);
                if (hasKey || input.plan.outer()) {
                    add(this, lookup.found[place], hasKey, times[lane], added[place]);
                } else {
                    // A null key matches nothing, so the row must not hold the watermark back.
                    discard(added[place]);
                }
            }
        }

        private void reach(long reached) {
            watermark = Math.max(watermark, reached);
            if (watermark < dueAt) {
                return;
            }
            for (int count = wakes.take(watermark, due); count > 0; count = wakes.take(watermark, due)) {
                warmed = left.searched.touchAll(due, 0, count) + right.searched.touchAll(due, 0, count);
                for (int i = 0; i < count; i++) {
                    wake(this, due[i], wakes.current());
                    keys.release(due[i]);
                }
            }
            dueAt = wakes.earliest();
        }

        @Override
        public void advance(long ofRows) {
            if (!ended) {
                for (HeldClock held : clocks) {
                    held.advance(ofRows);
                }
                reach(clock.at(ofRows));
                finish();
            }
        }

        @Override
        public void end(long ownGreatestTime) {
            ended = true;
            greatestTime = ownGreatestTime;
            reach(Times.PLUS_INFINITY);
            if (left.ended && right.ended) {
                output.flush();
                keys.sweep();
                output.end(
                        right.input.plan.outer() ? Math.max(left.greatestTime, right.greatestTime) : left.greatestTime);
                return;
            }
            for (HeldClock held : clocks) {
                held.end();
            }
            finish();
        }

        private boolean publish() {
            boolean moved = false;
            for (HeldClock held : clocks) {
                moved |= held.publish();
            }
            return moved;
        }

        private void write(int key, StateWriter out) {
            searched.forEachBetween(key, Times.MINUS_INFINITY, Times.PLUS_INFINITY, (time, row) -> {
                out.writeBoolean(true);
                out.writeLong(time);
                input.rows.write(row, out);
            });
            out.writeBoolean(false);
        }

        private void read(int key, StateReader in) {
            while (in.readBoolean()) {
                hold(key, in.readLong(), input.rows.read(in));
            }
        }
    }

    private void finish() {
        output.flush();
        keys.sweep();
        boolean leftMoved = left.publish();
        if (right.publish() || leftMoved) {
            // The argument is ignored: later steps read each time column's watermark from its HeldClock.
            output.advance(Times.MINUS_INFINITY);
        }
    }

    @Override
    public final Batch batch() {
        return output.batch;
    }

    @Override
    public final Vector column(int index) {
        return output.column(index);
    }

    @Override
    public final Clock clock(int column) {
        Side side = column < left.input.width() ? left : right;
        HeldClock clock = side.input.newClock(side.equals(left) ? column : column - left.input.width());
        side.clocks = Stream.concat(Stream.of(side.clocks), Stream.of(clock)).toArray(HeldClock[]::new);
        return clock;
    }

    @Override
    public final <T extends Operator> T feed(T consumer) {
        return output.feed(consumer);
    }

    @Override
    public final void sizeFor(int count) {
        keys.sizeFor(count);
    }

    @Override
    public final int keyCount() {
        return keys.size();
    }

    @Override
    public final String layout() {
        return "rows by time";
    }

    @Override
    public final void write(StateWriter out) {
        left.input.rows.writeColumns(out);
        right.input.rows.writeColumns(out);
        keys.write(out);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            left.write(key, out);
            right.write(key, out);
        }
        left.wakes.write(out);
        right.wakes.write(out);
    }

    @Override
    public void read(StateReader in) {
        left.input.rows.checkColumns(in);
        right.input.rows.checkColumns(in);
        keys.read(in);
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            left.read(key, in);
            right.read(key, in);
        }
        left.wakes.read(in);
        right.wakes.read(in);
        keys.finishReading();
    }

    @Override
    public final Load load() {
        return new Load(
                keyCount(), 0, left.rowCount + right.rowCount, lateEvents, Math.min(left.watermark, right.watermark));
    }
}
