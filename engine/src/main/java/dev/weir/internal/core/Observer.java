package dev.weir.internal.core;

import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;

/** Hears of a query's rows, and of each lane of the current batch that does not wholly count. */
public interface Observer {
    void onRow(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane);

    void onReject(int lane, Verdict reason);

    void onPartlyLate(int lane);

    void onDuplicate(int lane);
}
