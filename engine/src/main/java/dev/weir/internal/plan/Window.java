package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import java.math.BigDecimal;
import java.time.ZoneId;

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
                : this instanceof Bars || (this instanceof Grid && watermark >= end);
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

    /** Tumbling or sliding windows. If they are of some months, the size and the slide only give their scale. */
    record Grid(long sizeNanos, long slideNanos, long offsetNanos, int months) implements Window {
        public Grid(long sizeNanos, long slideNanos, long offsetNanos) {
            this(sizeNanos, slideNanos, offsetNanos, 0);
        }

        public static Grid ofMonths(int months, long offsetNanos) {
            long about = 30 * Times.DAY * months;
            return new Grid(about, about, offsetNanos, months);
        }

        /** The windows' bounds in a zone. */
        public dev.weir.internal.value.Grid in(ZoneId zone) {
            return months > 0
                    ? dev.weir.internal.value.Grid.ofMonths(months, 0, offsetNanos, zone)
                    : dev.weir.internal.value.Grid.of(sizeNanos, slideNanos, offsetNanos, zone);
        }

        @Override
        public String toString() {
            if (months > 0) {
                return months + "mo, offset " + Times.describe(offsetNanos);
            }
            return Times.describe(sizeNanos) + " every " + Times.describe(slideNanos) + ", offset "
                    + Times.describe(offsetNanos);
        }
    }

    /**
     * Bars, which take their rows in the order of time. One closes when its sum of {@code amount}, a decimal, reaches the size.
     *
     * @param forgetNanos a duration or {@link QueryPlan#OFF}
     */
    record Bars(Node amount, BigDecimal size, long forgetNanos) implements Window {
        Bars of(Node otherAmount, long otherForgetNanos) {
            return new Bars(otherAmount, size, otherForgetNanos);
        }

        @Override
        public String toString() {
            return "bars of " + size.stripTrailingZeros().toPlainString() + " " + amount
                    + (forgetNanos == QueryPlan.OFF ? "" : ", closed after " + Times.describe(forgetNanos));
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
