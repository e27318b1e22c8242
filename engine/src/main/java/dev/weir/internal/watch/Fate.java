package dev.weir.internal.watch;

/** What became of an event. */
public enum Fate {
    COUNTED,
    PARTLY_LATE,
    LATE,
    DUPLICATE,
    REJECTED
}
