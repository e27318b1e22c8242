package dev.weir.internal.runtime;

/** How a query gets its time on a core. */
public enum Threading {
    BLOCK,
    SPIN,
    THREADLESS,
    BACK_OFF,
    INLINE
}
