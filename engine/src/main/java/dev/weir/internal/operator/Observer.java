package dev.weir.internal.operator;

import dev.weir.internal.value.Vector;

/** Hears of a query's rows, and of each lane of the current batch that does not wholly count. */
public interface Observer {
    void onRow(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane);

    void onReject(int lane, Verdict reason);

    void onPartlyLate(int lane, long watermark);

    void onDuplicate(int lane);
}
