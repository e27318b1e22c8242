package dev.weir.internal.core;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;

/** The identities that have been seen: those that are held in a key table. */
final class Dedup {
    private final KeyTable identities;
    private final KeyQueue expiries;
    private final boolean expires;
    private final long keptNanos;
    private final long latenessNanos;
    private final int[] byLane;
    private final int[] scratch = new int[64];

    Dedup(QueryPlan plan, long delayNanos, Vector[] identity, int capacity, MemoryBudget budget) {
        identities = new KeyTable(identity, capacity, budget);
        expiries = new KeyQueue(identities, budget);
        expires = plan.dedup().expires();
        keptNanos = plan.dedup().withinWatermark() ? delayNanos : 0;
        latenessNanos = plan.latenessNanos();
        byLane = new int[capacity];
    }

    int size() {
        return identities.size();
    }

    void prepare(int[] lanes, int count) {
        identities.resolve(lanes, count, byLane);
    }

    boolean isLate(long time, long watermark) {
        return expires && time < Times.minus(watermark, latenessNanos);
    }

    /** Whether the lane is the first with its identity, which is then remembered. */
    boolean admit(int lane, long time) {
        int identity = byLane[lane];
        if (identities.isHeld(identity)) {
            return false;
        }
        if (expires) {
            expiries.add(Times.plus(time, keptNanos), identity);
        } else {
            identities.hold(identity);
        }
        return true;
    }

    void advance(long watermark) {
        long horizon = Times.minus(watermark, latenessNanos);
        if (horizon > expiries.earliest()) {
            expiries.expire(horizon - 1, scratch);
        }
    }

    void sweep() {
        identities.sweep();
    }

    void write(StateWriter out) {
        identities.write(out);
        expiries.write(out);
    }

    void read(StateReader in) {
        identities.read(in);
        expiries.read(in);
        for (int key = identities.after(Slab.NONE); !expires && key != Slab.NONE; key = identities.after(key)) {
            identities.hold(key);
        }
        identities.finishReading();
    }
}
