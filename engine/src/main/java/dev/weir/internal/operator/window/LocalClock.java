package dev.weir.internal.operator.window;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;

/** The clock on which a zone's windows are laid: its wall clock, or for slides of up to an hour its standard time. */
final class LocalClock {
    private static final long HOUR = 3_600 * Times.SECOND;

    private final ZoneOffsets zone;
    private final long slide;

    LocalClock(ZoneOffsets zone, long slide) {
        this.zone = zone;
        this.slide = slide;
    }

    long read(long time) {
        return Times.plus(time, slide > HOUR ? zone.offsetNanosAt(time) : standardShift(time));
    }

    /** The first moment at which the clock shows this reading or a later one. */
    long firstShowing(long reading) {
        if (slide > HOUR) {
            return zone.toInstant(reading);
        }
        long earlier = Times.minus(reading, slide);
        long before = standardShift(earlier);
        long after = standardShift(reading);
        if (before == after) {
            return Times.minus(reading, before);
        }
        long change = reading;
        while (earlier + 1 < change) {
            long middle = earlier + (change - earlier) / 2;
            if (standardShift(middle) == before) {
                earlier = middle;
            } else {
                change = middle;
            }
        }
        return reading - before < change ? reading - before : Math.max(change, reading - after);
    }

    /** Whole slides move no bound, so a zone that changes its standard offset by some disturbs no window. */
    private long standardShift(long time) {
        return Math.floorMod(zone.standardOffsetNanosAt(time), slide);
    }
}
