package dev.weir.internal.core;

import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import org.jspecify.annotations.Nullable;

/** Numbers and counts what a query gives. */
final class Outlet {
    final Counters counters = new Counters();

    private final Output output;
    private @Nullable Observer observer;

    Outlet(Output output) {
        this.output = output;
    }

    void observe(@Nullable Observer next) {
        observer = next;
    }

    void partlyLate(int lane) {
        counters.partlyLate++;
        if (observer != null) {
            observer.onPartlyLate(lane);
        }
    }

    void duplicate(int lane) {
        counters.duplicates++;
        if (observer != null) {
            observer.onDuplicate(lane);
        }
    }

    void beginTable() {
        counters.tables++;
        output.beginTable(counters.lastRowNumber());
    }

    void row(Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        counters.rows++;
        output.row(counters.lastRowNumber(), change, windowStart, windowEnd, columns, lane);
        if (observer != null) {
            observer.onRow(counters.lastRowNumber(), change, windowStart, windowEnd, columns, lane);
        }
    }

    void reject(Rejection rejection) {
        if (rejection.reason == Verdict.LATE) {
            counters.late++;
        } else {
            counters.rejected++;
            counters.future += rejection.reason == Verdict.FUTURE ? 1 : 0;
        }
        output.reject(counters.lastRejectNumber(), rejection);
        if (observer != null) {
            observer.onReject(rejection.lane, rejection.reason);
        }
    }
}
