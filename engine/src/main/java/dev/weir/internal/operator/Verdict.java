package dev.weir.internal.operator;

/** What becomes of an event. All but the first two are reasons to reject it. */
public enum Verdict {
    TAKEN,
    FILTERED,
    LATE,
    FUTURE,
    NO_TIME,
    BAD_VALUE,
    MALFORMED
}
