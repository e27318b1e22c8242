package dev.weir.internal.core;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.plan.UserCodeFailure;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import dev.weir.internal.window.Windows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One query over one stream. What it gives depends only on the records that it is given: not on how events are cut into
 * batches, nor on when it is written to a snapshot and read back.
 */
public final class QueryMachine {
    private final StreamPlan stream;
    private final long triggerNanos;
    private final RecordView record;
    private final Vector times;
    private final Watermarks watermarks;
    private final Screen screen;
    private final @Nullable Dedup dedup;
    private final @Nullable Aggregation aggregation;
    /** The columns of a query without an aggregate. */
    private final Vector[] projection;

    private final Outlet outlet;
    private final Counters counters;
    private final Rejection rejection;

    /** The watermark that dedup and windows have been told. */
    private long watermark = Times.MINUS_INFINITY;

    public QueryMachine(StreamPlan stream, QueryPlan query, Output output, MemoryBudget budget) {
        this.stream = stream;
        triggerNanos = query.triggerNanos();
        record = new RecordView(stream.types());
        times = record.columns[Node.Field.EVENT_TIME.index()];
        watermarks = new Watermarks(stream);
        screen = new Screen(stream, query, record);
        outlet = new Outlet(output);
        counters = outlet.counters;
        rejection = new Rejection(stream, record, watermarks, screen);
        if (query.windowed() || query.dedup().expires()) {
            screen.needTime(null);
        }
        dedup = query.dedup().identity().isEmpty()
                ? null
                : new Dedup(
                        query, stream.delayNanos(), screen.need(query.dedup().identity()), record.capacity, budget);
        aggregation = query.aggregated() ? new Aggregation(query, screen, times, outlet, budget) : null;
        projection = query.aggregated() ? new Vector[0] : screen.need(query.outputs());
    }

    public Counters counters() {
        return counters;
    }

    public Watermarks watermarks() {
        return watermarks;
    }

    /** A look inside, which changes nothing. */
    public Insight insight(QueryPlan query) {
        return new Insight(query, record, screen, aggregation);
    }

    /** Between records only. */
    public void observe(@Nullable Observer observer) {
        outlet.observe(observer);
    }

    /** Group keys and dedup identities. */
    public long keyCount() {
        return (aggregation == null ? 0L : aggregation.keyCount()) + (dedup == null ? 0 : dedup.size());
    }

    /** How many events the last record held. */
    public int lastBatchSize() {
        return record.count;
    }

    public void apply(byte[] bytes) {
        if (watermarks.hasEnded()) {
            return;
        }
        record.read(bytes);
        try {
            applyRecord();
        } catch (UserCodeFailure e) {
            throw e.lane == UserCodeFailure.NO_LANE ? e : e.on(Subjects.event(watermarks.sender(), record, e.lane));
        }
    }

    private void applyRecord() {
        passTime();
        watermarks.apply(record);
        advance();
        if (record.kind == RecordKind.EVENTS) {
            onEvents();
        }
        if (aggregation != null) {
            if (watermarks.hasEnded()) {
                aggregation.end(watermarks.greatestTime());
            }
            aggregation.finishRecord();
        }
        if (dedup != null) {
            dedup.sweep();
        }
    }

    private void passTime() {
        long before = watermarks.uptime();
        watermarks.passTime(record);
        advance();
        if (aggregation != null && triggerNanos > 0 && watermarks.uptime() / triggerNanos > before / triggerNanos) {
            aggregation.trigger();
        }
    }

    private void advance() {
        if (watermarks.watermark() == watermark) {
            return;
        }
        watermark = watermarks.watermark();
        if (dedup != null) {
            dedup.advance(watermark);
        }
        if (aggregation != null) {
            aggregation.advance(watermark);
        }
    }

    private void onEvents() {
        stampProcessingTime();
        boolean allTaken = screen.judge();
        if (dedup != null) {
            dedup.prepare(screen.taken, screen.takenCount);
        }
        if (aggregation != null) {
            aggregation.prepare(screen);
        }
        counters.events += record.count;
        if (allTaken
                && dedup == null
                && aggregation != null
                && aggregation.addAll(screen, watermark, watermarks.after(screen.span.greatest))) {
            watermarks.onEvent(screen.span.greatest);
            advance();
        } else if (allTaken && dedup == null && aggregation != null && triggerNanos != QueryPlan.EVERY_EVENT) {
            aggregateEach(aggregation);
        } else {
            for (int lane = 0; lane < record.count; lane++) {
                onEvent(lane, allTaken ? Verdict.TAKEN : screen.verdict(lane));
            }
        }
    }

    private void stampProcessingTime() {
        if (record.wants(Node.Field.PROCESSING_TIME.index())) {
            stamp(record.columns[Node.Field.PROCESSING_TIME.index()]);
        }
        if (stream.processingTime()) {
            stamp(times);
        }
    }

    private void stamp(Vector column) {
        Arrays.fill(column.values, 0, record.count, watermarks.processingTime());
        Arrays.fill(column.states, 0, record.count, Vector.PRESENT);
        column.dense = true;
    }

    /** What {@link #onEvent} does, for the usual batch in which every event simply goes to its windows. */
    private void aggregateEach(Aggregation into) {
        long[] eventTimes = times.values;
        long settled = watermarks.settledTime();
        for (int lane = 0, count = record.count; lane < count; lane++) {
            Windows.Entry entry = into.add(lane, watermark);
            if (entry != Windows.Entry.WHOLE) {
                onLate(lane, entry);
            }
            if (eventTimes[lane] > settled) {
                settled = eventTimes[lane];
                watermarks.onEvent(settled);
                advance();
            }
        }
    }

    private void onEvent(int lane, Verdict verdict) {
        boolean counted = verdict == Verdict.TAKEN && take(lane);
        if (verdict != Verdict.TAKEN && verdict != Verdict.FILTERED) {
            reject(lane, verdict);
        }
        if (verdict != Verdict.FUTURE && verdict != Verdict.MALFORMED && times.isPresent(lane)) {
            watermarks.onEvent(times.values[lane]);
            advance();
        }
        if (counted && aggregation != null && triggerNanos == QueryPlan.EVERY_EVENT) {
            aggregation.trigger();
        }
    }

    /** Passes an event through dedup to the windows or the output, and returns whether it counted. */
    private boolean take(int lane) {
        if (dedup != null && dedup.isLate(times.values[lane], watermark)) {
            onLate(lane, Windows.Entry.LATE);
            return false;
        }
        if (dedup != null && !dedup.admit(lane, times.values[lane])) {
            outlet.duplicate(lane);
            return false;
        }
        if (aggregation == null) {
            outlet.row(Change.CLOSED, Times.MINUS_INFINITY, Times.PLUS_INFINITY, projection, lane);
            return true;
        }
        Windows.Entry entry = aggregation.add(lane, watermark);
        if (entry != Windows.Entry.WHOLE) {
            onLate(lane, entry);
        }
        return entry != Windows.Entry.LATE;
    }

    private void onLate(int lane, Windows.Entry entry) {
        counters.worstLatenessNanos = Math.max(counters.worstLatenessNanos, Times.minus(watermark, times.values[lane]));
        if (entry == Windows.Entry.LATE) {
            long time = times.values[lane];
            long takenUntil = aggregation == null || (dedup != null && dedup.isLate(time, watermark))
                    ? time
                    : aggregation.takenUntil(time);
            rejection.lateByNanos = Times.minus(watermark, takenUntil);
            reject(lane, Verdict.LATE);
        } else {
            outlet.partlyLate(lane);
        }
    }

    private void reject(int lane, Verdict reason) {
        // So that a sink for rejects which stops the engine leaves the same rows, however the batches were cut.
        if (aggregation != null) {
            aggregation.flushRows();
        }
        rejection.lane = lane;
        rejection.reason = reason;
        outlet.reject(rejection);
    }

    /**
     * Gives again the rows of the result table that the state still holds, numbered from 1, and returns whether that is
     * all of them. The machine is of no use afterwards.
     */
    public boolean recallRows() {
        boolean anyFinal = aggregation == null || counters.windowsClosed > 0;
        counters.rows = 0;
        counters.tables = 0;
        return (aggregation != null && aggregation.recallRows(watermark, watermarks.hasEnded())) || !anyFinal;
    }

    /** Between records only. */
    public void write(StateWriter out) {
        counters.write(out);
        watermarks.write(out);
        if (dedup != null) {
            dedup.write(out);
        }
        if (aggregation != null) {
            aggregation.write(out);
        }
    }

    /** Restores a machine that has had no record. */
    public void read(StateReader in) {
        counters.read(in);
        watermarks.read(in);
        if (dedup != null) {
            dedup.read(in);
        }
        if (aggregation != null) {
            aggregation.read(in);
        }
        advance();
    }
}
