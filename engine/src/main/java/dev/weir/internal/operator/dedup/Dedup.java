package dev.weir.internal.operator.dedup;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.function.LongSupplier;

/** Selects the first event of each identity. The identities that have been seen are those that are held in a key table. */
public final class Dedup extends Operator implements Section {
    public final Batch output;

    private final Outlet outlet;
    private long late;
    private final long[] times;
    private final KeyTable identities;
    private final KeyQueue expiries;
    private final boolean expires;
    private final LongSupplier keptNanos;
    private final long latenessNanos;
    private final int[] found;
    private final int[] admitted;
    private final int[] scratch = new int[64];
    private int admittedCount;

    /** The vectors are in the lanes of the input. */
    public Dedup(
            QueryPlan plan,
            LongSupplier delayNanos,
            Batch input,
            Vector[] identity,
            Vector times,
            Outlet outlet,
            MemoryBudget budget) {
        this.outlet = outlet;
        this.times = times.values;
        output = new Batch(input.columns, input);
        identities = new KeyTable(identity, input.capacity(), budget);
        expiries = new KeyQueue(identities, budget);
        expires = plan.dedup().expires();
        keptNanos = plan.dedup().withinWatermark() ? delayNanos : () -> 0;
        latenessNanos = plan.latenessNanos();
        found = new int[input.capacity()];
        admitted = new int[input.capacity()];
    }

    public int size() {
        return identities.size();
    }

    /** Makes room for this many identities. */
    public void sizeFor(int count) {
        identities.sizeFor(count);
        if (expires) {
            expiries.sizeFor(count);
        }
    }

    @Override
    public void push(Batch batch) {
        identities.resolve(batch.lanes, batch.count, found);
        for (int i = 0; i < batch.count; i++) {
            int lane = batch.lanes[i];
            if (expires && times[lane] < forgetBefore(batch.watermarks.before(lane))) {
                rejectAsLate(batch, lane);
            } else if (identities.isHeld(found[i])) {
                outlet.duplicate(lane);
            } else {
                admit(lane, found[i]);
            }
        }
        passAdmitted(batch);
        identities.sweep();
    }

    private void admit(int lane, int identity) {
        if (expires) {
            expiries.add(Times.plus(times[lane], keptNanos.getAsLong()), identity);
        } else {
            identities.hold(identity);
        }
        admitted[admittedCount++] = lane;
    }

    /** Passes on the earlier events first, so that rows and rejects keep their order. */
    private void rejectAsLate(Batch batch, int lane) {
        late++;
        long watermark = batch.watermarks.before(lane);
        passAdmitted(batch);
        next.advance(watermark);
        outlet.late(batch.origin, lane, times[lane], watermark, times[lane]);
    }

    private void passAdmitted(Batch batch) {
        if (admittedCount > 0) {
            next.push(output.select(batch, admitted, admittedCount));
            admittedCount = 0;
        }
    }

    @Override
    public void advance(long watermark) {
        forgetBefore(watermark);
        identities.sweep();
        next.advance(watermark);
    }

    /** Forgets what this watermark has passed, and returns the earliest time that is not late. */
    private long forgetBefore(long watermark) {
        long horizon = Times.minus(watermark, latenessNanos);
        if (horizon > expiries.earliest()) {
            expiries.expire(horizon - 1, scratch);
        }
        return horizon;
    }

    @Override
    public String layout() {
        return "identities";
    }

    @Override
    public void write(StateWriter out) {
        identities.write(out);
        expiries.write(out);
    }

    @Override
    public void read(StateReader in) {
        identities.read(in);
        expiries.read(in);
        for (int key = identities.after(Slab.NONE); !expires && key != Slab.NONE; key = identities.after(key)) {
            identities.hold(key);
        }
        identities.finishReading();
    }

    /** How many events were late for it, since this copy of the state was made. */
    public long lateCount() {
        return late;
    }
}
