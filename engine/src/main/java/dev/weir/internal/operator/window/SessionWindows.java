package dev.weir.internal.operator.window;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.state.DeadlineQueue;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import java.util.function.IntConsumer;

/**
 * Sessions: a cell for each, at the time of its first event. A session is queued for closing under the time of its last
 * event so far. Extending it leaves the queue alone; if it comes out too early, it is queued again.
 *
 * <p>A key without sessions is idle. It stays in the table, since it must remember where its last session ended, and since
 * it is likely to come back. Idle keys are swept out a few at a time while they outnumber the others.
 *
 * <pre>
 * cell:  | first | links | aggregates ... | last | key | flags |
 * </pre>
 */
final class SessionWindows extends TimelineWindows {
    /** It is open, and in the queue of closings. */
    private static final int OPEN = 1;
    /** It is in the queue of drops, though it may have opened again since. */
    private static final int DROPPING = 2;
    /** It was merged into another, and is freed once it is in no queue. */
    private static final int GONE = 4;

    /** The sweep looks at this many keys for each that falls idle, so it gains on them. */
    private static final int SWEEP_STEPS = 4;

    private static final int SPARE_SWEEP_STEPS = 512;

    private final long gap;
    private final int last;
    private final int status;
    /** The key's word for the first time after its dropped sessions. */
    private final int horizon;

    private final DeadlineQueue closings;
    private final DeadlineQueue drops;
    private final int[] leaving = new int[GROUP];

    /** How many keys have sessions, and how many have none. This object has one hold on each of them. */
    private int busyKeys;

    private int idleKeys;
    private int sweptKey = NONE;
    /** How many keys the sweep may still look at. */
    private long sweepCredit;
    /** A horizon up to this time no longer matters, since the watermark alone makes any earlier event late. */
    private long spentHorizon = Times.MINUS_INFINITY;

    SessionWindows(Parts parts, long gap) {
        super(parts);
        this.gap = gap;
        last = cells.slab.addWords(1);
        status = cells.slab.addWords(1);
        horizon = keys.records.addWords(1);
        closings = new DeadlineQueue(parts.budget());
        drops = new DeadlineQueue(parts.budget());
    }

    @Override
    int addPunctual(Batch batch, int from) {
        int place = from;
        for (; place < batch.count; place++) {
            int lane = batch.lanes[place];
            long watermark = complete ? Times.MINUS_INFINITY : batch.watermarks.before(lane);
            if ((watermark >= dueAt && place > from) || add(place, lane, watermark) == Entry.LATE) {
                break;
            }
        }
        return place;
    }

    /** Changes nothing for a late event, so the operator can call it again after {@link #addPunctual} has. */
    @Override
    Entry add(int place, int lane, long watermark) {
        int key = keysByPlace[place];
        long time = times[lane];
        int before = timelines.floor(key, time);
        int after = timelines.after(key, before);
        boolean joinsAfter = after != NONE && timelines.position(after) <= reach(time);
        int session;
        if (before != NONE && time <= reach(last(before))) {
            session = before;
            if (joinsAfter) {
                bridge(key, before, after);
            } else if (time > last(before)) {
                rows.retract(key, timelines.position(before));
                setLast(before, time);
            }
        } else if (watermark > dropTime(time) || time < horizon(key)) {
            return Entry.LATE;
        } else if (joinsAfter) {
            session = after;
            rows.retract(key, timelines.position(after));
            timelines.move(after, time);
        } else {
            if (before == NONE && after == NONE) {
                becomeBusy(key);
            }
            session = timelines.insert(key, before, time);
            adopt(key, session, time);
        }
        cells.add(session + own, lane);
        entered(key, session, time, watermark);
        return Entry.WHOLE;
    }

    /** Only a key that has dropped a session has a horizon, and such a key is held as idle. */
    private void becomeBusy(int key) {
        busyKeys++;
        if (horizon(key) == Times.MINUS_INFINITY) {
            keys.hold(key);
        } else {
            idleKeys--;
        }
    }

    private void adopt(int key, int session, long lastTime) {
        cells.slab.setHigh(session + status, key);
        setLast(session, lastTime);
    }

    private void bridge(int key, int earlier, int later) {
        rows.retract(key, timelines.position(earlier));
        rows.retract(key, timelines.position(later));
        cells.settle();
        cells.absorb(earlier + own, later + own);
        setLast(earlier, last(later));
        remove(key, later);
    }

    private void entered(int key, int session, long time, long watermark) {
        if (watermark > reach(last(session))) {
            cells.settle();
            give(Change.REVISED, key, session);
            rows.finish();
            awaitDrop(session);
            return;
        }
        if (!is(session, OPEN)) {
            mark(session, OPEN);
            closings.add(last(session), session);
            dueAt = Math.min(dueAt, past(reach(last(session))));
        }
        touch(key, time);
    }

    private void awaitDrop(int session) {
        if (!is(session, DROPPING)) {
            mark(session, DROPPING);
            drops.add(last(session), session);
            dueAt = Math.min(dueAt, past(dropTime(last(session))));
        }
    }

    @Override
    long startOf(int cell) {
        return timelines.position(cell);
    }

    @Override
    long endOf(int cell) {
        return last(cell);
    }

    @Override
    void advance(long watermark) {
        long closed = Times.minus(watermark, gap);
        long dropped = Times.minus(closed, latenessNanos);
        cells.settle();
        long credit = sweepCredit;
        closeBefore(closed);
        dropBefore(dropped);
        // Move spentHorizon only when a session is dropped. A restored query may be advanced at other watermarks than
        // the original, but it drops sessions at the same ones, so both sweep alike.
        if (sweepCredit > credit) {
            spentHorizon = dropped;
        }
        dueAt = past(Math.min(reach(closings.earliest()), dropTime(drops.earliest())));
    }

    @Override
    void end(long greatestTime) {
        cells.settle();
        closeThrough(Long.MAX_VALUE);
        dropThrough(Long.MAX_VALUE);
        spentHorizon = Times.PLUS_INFINITY;
    }

    @Override
    void sweep() {
        // Each key that goes earns more credit, which without a limit would sweep a whole table of idle keys at once.
        for (long left = SWEEP_STEPS * sweepCredit + SPARE_SWEEP_STEPS;
                left > 0 && sweepCredit > 0 && idleKeys > busyKeys;
                left--, sweepCredit--) {
            sweptKey = keys.step(sweptKey);
            if (sweptKey != NONE && isIdle(sweptKey) && horizon(sweptKey) <= spentHorizon) {
                setHorizon(sweptKey, Times.MINUS_INFINITY);
                keys.release(sweptKey);
                idleKeys--;
                sweepCredit += SWEEP_STEPS;
            }
        }
        sweepCredit = 0;
        super.sweep();
    }

    private boolean isIdle(int key) {
        return timelines.last(key) == NONE && horizon(key) != Times.MINUS_INFINITY;
    }

    /** Idle keys do not count, since when they go depends on how events were cut into batches. */
    @Override
    public int keyCount() {
        return busyKeys;
    }

    private void closeBefore(long time) {
        if (time != Times.MINUS_INFINITY) {
            closeThrough(time - 1);
        }
    }

    private void dropBefore(long time) {
        if (time != Times.MINUS_INFINITY) {
            dropThrough(time - 1);
        }
    }

    private void closeThrough(long limit) {
        for (int count = closings.take(limit, due); count > 0; count = closings.take(limit, due)) {
            warm(count);
            int closing = 0;
            for (int i = 0; i < count; i++) {
                int session = due[i];
                if (!is(session, GONE) && last(session) > closings.current()) {
                    closings.add(last(session), session);
                } else if (leave(session, OPEN)) {
                    give(Change.CLOSED, key(session), session);
                    leaving[closing++] = session;
                }
            }
            rows.finish();
            for (int i = 0; i < closing; i++) {
                dropOrKeep(leaving[i]);
            }
        }
    }

    /** Loads the sessions together, and then the keys and the next sessions that dropping them will write to. */
    private void warm(int count) {
        long sum = cells.slab.touchAll(due, count);
        for (int i = 0; i < count; i++) {
            leaving[i] = key(due[i]);
        }
        sum += keys.records.touchAll(leaving, count);
        for (int i = 0; i < count; i++) {
            leaving[i] = timelines.next(due[i]);
        }
        warmed = sum + cells.slab.touchAll(leaving, count);
    }

    private void dropOrKeep(int session) {
        if (latenessNanos == 0) {
            drop(session);
        } else {
            awaitDrop(session);
        }
    }

    private void dropThrough(long limit) {
        for (int count = drops.take(limit, due); count > 0; count = drops.take(limit, due)) {
            for (int i = 0; i < count; i++) {
                int session = due[i];
                if (!leave(session, DROPPING) || is(session, OPEN)) {
                    continue;
                }
                if (last(session) > drops.current()) {
                    awaitDrop(session);
                } else {
                    rows.forget(key(session), timelines.position(session));
                    drop(session);
                }
            }
        }
    }

    /** Takes a session out of a queue, and returns whether it still exists. */
    private boolean leave(int session, int queue) {
        int flags = flags(session) & ~queue;
        cells.slab.setLow(session + status, flags);
        if (flags == GONE) {
            cells.slab.free(session);
        }
        return (flags & GONE) == 0;
    }

    private void drop(int session) {
        int key = key(session);
        setHorizon(key, past(reach(last(session))));
        remove(key, session);
        if (timelines.last(key) == NONE) {
            busyKeys--;
            idleKeys++;
            sweepCredit += SWEEP_STEPS;
        }
    }

    private void remove(int key, int session) {
        timelines.remove(key, session);
        cells.release(session + own);
        mark(session, GONE);
        leave(session, 0);
    }

    @Override
    void giveOpen(int key, long from, long to, Change change) {
        int session = timelines.floor(key, from);
        session = session == NONE ? timelines.first(key) : session;
        for (; session != NONE && timelines.position(session) <= to; session = timelines.next(session)) {
            if (is(session, OPEN)) {
                give(change, key, session);
            }
        }
        rows.finish();
    }

    @Override
    boolean showCurrent(SoughtKey sought, long watermark, CurrentWindow into) {
        int key = keys.seek(sought);
        int session = key == NONE ? NONE : timelines.last(key);
        if (session == NONE || !is(session, OPEN)) {
            return false;
        }
        keys.load(key, into.keyColumns, 0);
        into.show(cells, timelines.position(session), last(session), session + own, NONE);
        return true;
    }

    private void give(Change change, int key, int session) {
        long first = timelines.position(session);
        addRow(change, key, first, first, last(session), session + own, NONE);
    }

    /** The latest time that joins a session ending at {@code time}. The session closes once the watermark is later. */
    private long reach(long time) {
        return Times.plus(time, gap);
    }

    private static long past(long time) {
        return Times.plus(time, 1);
    }

    private long dropTime(long lastTime) {
        return Times.plus(reach(lastTime), latenessNanos);
    }

    private long last(int session) {
        return cells.slab.words[session + last];
    }

    private void setLast(int session, long time) {
        cells.slab.words[session + last] = time;
    }

    private int key(int session) {
        return cells.slab.high(session + status);
    }

    private int flags(int session) {
        return cells.slab.low(session + status);
    }

    private boolean is(int session, int flag) {
        return (flags(session) & flag) != 0;
    }

    private void mark(int session, int flag) {
        cells.slab.words[session + status] |= flag;
    }

    /** Stored so that a new key's zero means minus infinity. */
    private long horizon(int key) {
        return keys.records.words[key + horizon] ^ Times.MINUS_INFINITY;
    }

    private void setHorizon(int key, long time) {
        keys.records.words[key + horizon] = time ^ Times.MINUS_INFINITY;
    }

    @Override
    public void sizeFor(int count) {
        super.sizeFor(count);
        closings.sizeFor(count);
        if (latenessNanos > 0) {
            drops.sizeFor(count);
        }
    }

    @Override
    public String layout() {
        return "sessions";
    }

    @Override
    public void write(StateWriter out) {
        keys.write(out);
        IntConsumer content = session -> {
            out.writeLong(last(session) - timelines.position(session));
            cells.write(session + own, out);
        };
        for (int key = keys.after(NONE); key != NONE; key = keys.after(key)) {
            out.writeLong(horizon(key));
            timelines.write(key, out, content);
        }
        writeQueue(closings, out);
        writeQueue(drops, out);
        if (sweptKey != NONE) {
            out.writeBoolean(true);
            out.writeLong(0);
            keys.writeReference(sweptKey, out);
        }
        out.writeBoolean(false);
    }

    private void writeQueue(DeadlineQueue queue, StateWriter out) {
        queue.forEach((deadline, session) -> {
            if (!is(session, GONE)) {
                out.writeBoolean(true);
                out.writeLong(deadline);
                keys.writeReference(key(session), out);
                out.writeLong(deadline - timelines.position(session));
            }
        });
        out.writeBoolean(false);
    }

    @Override
    public void read(StateReader in) {
        keys.read(in);
        for (int next = keys.after(NONE); next != NONE; next = keys.after(next)) {
            int key = next;
            setHorizon(key, in.readLong());
            timelines.read(key, in, session -> {
                adopt(key, session, timelines.position(session) + in.readLong());
                cells.read(session + own, in);
            });
            if (timelines.last(key) != NONE || isIdle(key)) {
                keys.hold(key);
                busyKeys += isIdle(key) ? 0 : 1;
                idleKeys += isIdle(key) ? 1 : 0;
            }
        }
        readQueue(closings, OPEN, in);
        readQueue(drops, DROPPING, in);
        // Format 1 had a queue of all idle keys here, any of which is as good a place for the sweep as another.
        while (in.readBoolean()) {
            in.readLong();
            sweptKey = keys.readReference(in);
        }
    }

    private void readQueue(DeadlineQueue queue, int flag, StateReader in) {
        while (in.readBoolean()) {
            long deadline = in.readLong();
            int key = keys.readReference(in);
            int session = timelines.floor(key, deadline - in.readLong());
            mark(session, flag);
            queue.add(deadline, session);
        }
    }
}
