package dev.weir.internal.operator;

import dev.weir.internal.value.Vector;

/** Takes what a query gives. What it is passed is valid only during the call. */
public interface Output {
    void beginTable(long number);

    /** The selected rows of a batch, which are numbered from {@code firstNumber} on. */
    void rows(long firstNumber, Batch batch);

    /** The row is a lane of {@code columns}: the selected ones, then the keys. */
    void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane);

    void reject(long number, Rejection rejection);
}
