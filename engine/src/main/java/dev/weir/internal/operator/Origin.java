package dev.weir.internal.operator;

/** What the lanes of a batch are: the events of a stream's record, or rows that a step has made. A reject names its origin. */
public sealed interface Origin permits Scan, MadeRows {
    /** Whether no lane is malformed or from the future. */
    boolean isSound();

    /** What becomes of a lane, whatever the query. */
    Verdict verdict(int lane);

    /** The lane in words, by which its user can find it. */
    String subject(int lane);
}
