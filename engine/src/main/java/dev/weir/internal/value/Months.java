package dev.weir.internal.value;

/**
 * Numbers the runs of some months on a local clock.
 *
 * @param first a month that starts a run, counted from January 1970
 * @param offsetNanos how long after its month's first midnight a run starts
 */
record Months(int length, int first, long offsetNanos) {
    private static final int EPOCH_YEAR = 1970;
    /** Past any time, even with an offset, and still in a positive year. */
    private static final long FARTHEST = 1200 * 12;

    long runAt(long reading) {
        long day = Math.floorDiv(reading, Times.DAY) - Math.floorDiv(offsetNanos, Times.DAY);
        day -= Math.floorMod(reading, Times.DAY) < Math.floorMod(offsetNanos, Times.DAY) ? 1 : 0;
        int year = Days.year(day);
        return Math.floorDiv((year - EPOCH_YEAR) * 12 + Days.month(year, day) - 1 - first, length);
    }

    long start(long run) {
        long day = firstDay(run) + Math.floorDiv(offsetNanos, Times.DAY);
        long within = Math.floorMod(offsetNanos, Times.DAY);
        // Counts towards zero, so that only a bound that is itself out of range saturates.
        return day >= 0
                ? Times.plus(Times.times(day, Times.DAY), within)
                : Times.plus(Times.times(day + 1, Times.DAY), within - Times.DAY);
    }

    long firstDay(long run) {
        int month = (int) Math.max(-FARTHEST, Math.min(FARTHEST, Times.plus(Times.times(run, length), first)));
        return Days.of(EPOCH_YEAR + Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1);
    }
}
