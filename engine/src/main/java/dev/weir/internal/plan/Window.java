package dev.weir.internal.plan;

import dev.weir.internal.value.Times;

/** How a query cuts time. */
public sealed interface Window {
    /** One window that closes at the end of input. */
    record None() implements Window {
        @Override
        public String toString() {
            return "none";
        }
    }

    /** Tumbling or sliding windows. */
    record Grid(long sizeNanos, long slideNanos, long offsetNanos) implements Window {
        @Override
        public String toString() {
            return Times.describe(sizeNanos) + " every " + Times.describe(slideNanos) + ", offset "
                    + Times.describe(offsetNanos);
        }
    }

    /** Sessions. */
    record Sessions(long gapNanos) implements Window {
        @Override
        public String toString() {
            return "sessions with a gap of " + Times.describe(gapNanos);
        }
    }
}
