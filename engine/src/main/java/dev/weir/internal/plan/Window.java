package dev.weir.internal.plan;

import dev.weir.internal.value.Times;

/** How a query cuts time. */
public sealed interface Window {
    /** The span on whose scale windows close: the slide or the gap. */
    default long stepNanos() {
        return this instanceof Grid grid
                ? grid.slideNanos()
                : this instanceof Sessions sessions ? sessions.gapNanos() : Long.MAX_VALUE;
    }

    /** Whether this watermark has closed a window with this end. */
    default boolean isClosed(long end, long watermark) {
        return this instanceof Sessions sessions
                ? watermark > Times.plus(end, sessions.gapNanos())
                : this instanceof Grid && watermark >= end;
    }

    /** One window that closes at the end of input. */
    record None() implements Window {
        @Override
        public String toString() {
            return "none";
        }
    }

    /** No window, but one of the keys is a time column. A group closes when that column's watermark passes it. */
    record ByKey() implements Window {
        @Override
        public String toString() {
            return "each time among the keys";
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
