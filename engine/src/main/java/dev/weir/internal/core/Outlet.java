package dev.weir.internal.core;

import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;

/** Numbers and counts what a query gives. */
final class Outlet {
    final Counters counters = new Counters();

    private final Output output;

    Outlet(Output output) {
        this.output = output;
    }

    void beginTable() {
        counters.tables++;
        output.beginTable(counters.lastRowNumber());
    }

    void row(Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        counters.rows++;
        output.row(counters.lastRowNumber(), change, windowStart, windowEnd, columns, lane);
    }

    void reject(Rejection rejection) {
        if (rejection.reason == Verdict.LATE) {
            counters.late++;
        } else {
            counters.rejected++;
            counters.future += rejection.reason == Verdict.FUTURE ? 1 : 0;
        }
        output.reject(counters.lastRejectNumber(), rejection);
    }
}
