package dev.weir.internal.value;

/** The clock on which a zone's windows are laid: its wall clock, or for slides of up to an hour its standard time. */
final class LocalClock {
    private static final long HOUR = 3_600 * Times.SECOND;

    private final ZoneOffsets zone;
    private final long slide;
    private final boolean followsSaving;

    /** If it {@code followsSaving}, daylight saving that is no whole number of slides moves even short ones. */
    LocalClock(ZoneOffsets zone, long slide, boolean followsSaving) {
        this.followsSaving = followsSaving;
        this.zone = zone;
        this.slide = slide;
    }

    long read(long time) {
        return Times.plus(time, slide > HOUR ? zone.offsetNanosAt(time) : shift(time));
    }

    /** The first moment at which the clock shows this reading or a later one. */
    long firstShowing(long reading) {
        if (slide > HOUR) {
            return zone.toInstant(reading);
        }
        long earlier = Times.minus(reading, slide);
        long before = shift(earlier);
        long after = shift(reading);
        if (before == after) {
            return Times.minus(reading, before);
        }
        long change = reading;
        while (earlier + 1 < change) {
            long middle = earlier + (change - earlier) / 2;
            if (shift(middle) == before) {
                earlier = middle;
            } else {
                change = middle;
            }
        }
        return reading - before < change ? reading - before : Math.max(change, reading - after);
    }

    /** The zone's offset modulo the slide. A change of offset by whole slides moves no window's bounds. */
    private long shift(long time) {
        return Math.floorMod(followsSaving ? zone.offsetNanosAt(time) : zone.standardOffsetNanosAt(time), slide);
    }
}
