package dev.weir.internal.value;

import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers tumbling or sliding windows, and the slices that their bounds cut time into. A slide is one slice, or two if
 * the size is no multiple of it, so that an event is in one slice however many windows it is in.
 *
 * <pre>
 * size 5, slide 2    slices  | 0 | 1 | 2 | 3 | 4 | 5 | 6 |
 *                  window 0  [-------------------)
 *                  window 1          [-------------------)
 * </pre>
 */
public final class Grid {
    private static final long WEEK = 7 * Times.DAY;
    private static final long FIRST_MONDAY = 4 * Times.DAY;
    /** Leaves room to add a window's slices to any slice's number. */
    private static final long LAST_SLICE = Long.MAX_VALUE - (1 << 23);

    private static final int FEW_EVENTS = 4;

    public final long slicesPerWindow;

    private final long slide;
    /** Where in a slide the windows end, if not at its bounds. */
    private final long cut;
    /** Log 2 of the slices in a slide. */
    private final int split;
    /** Where window 0 starts on the clock: from 0 to the slide. */
    private final long origin;

    private final @Nullable LocalClock clock;
    /** If there are any, they take the place of the slide and the origin. */
    private final @Nullable Months months;

    private Grid(long size, long slide, long offset, @Nullable Months months, ZoneId zone, boolean followsSaving) {
        this.slide = slide;
        this.months = months;
        cut = size % slide;
        split = cut == 0 ? 0 : 1;
        slicesPerWindow = ((size / slide) << split) + split;
        ZoneOffsets offsets = new ZoneOffsets(zone);
        clock = offsets.isFixed() && months == null ? null : new LocalClock(offsets, slide, followsSaving);
        long shift = firstStart(slide) - (clock == null ? offsets.offsetNanosAt(0) : 0);
        origin = Math.floorMod(Math.floorMod(offset, slide) - slide + Math.floorMod(shift, slide), slide);
    }

    public static Grid of(long sizeNanos, long slideNanos, long offsetNanos, ZoneId zone) {
        return new Grid(sizeNanos, slideNanos, offsetNanos, null, zone, false);
    }

    /** Tumbling windows that start when the wall clock shows a whole unit, even where it changes by half an hour. */
    public static Grid onWallClock(long unitNanos, ZoneId zone) {
        return new Grid(unitNanos, unitNanos, 0, null, zone, true);
    }

    /** Tumbling windows of some months. One starts the offset after the first of a month, counted from January 1970. */
    public static Grid ofMonths(int count, int firstMonth, long offsetNanos, ZoneId zone) {
        return new Grid(WEEK, WEEK, 0, new Months(count, firstMonth, offsetNanos), zone, false);
    }

    /** The local time from which windows with no offset count. */
    public static long firstStart(long slideNanos) {
        return slideNanos % WEEK == 0 ? FIRST_MONDAY : 0;
    }

    public long sliceAt(long time) {
        if (clock == null) {
            return sliceOnClock(time);
        }
        // Around a change the clock shows another slice than the one that the moment belongs to.
        long slice = sliceOnClock(clock.read(time));
        while (time != Times.PLUS_INFINITY && sliceStart(slice + 1) <= time && slice < LAST_SLICE) {
            slice++;
        }
        while (sliceStart(slice) > time && slice > -LAST_SLICE) {
            slice--;
        }
        return slice;
    }

    /** Sets the slices of some lanes, whose times lie in the span. True if all are known to be the same. */
    public boolean slicesAt(long[] times, int[] lanes, int count, Range span, long[] slices) {
        long earliest = span.least;
        long latest = span.greatest;
        long first = count > FEW_EVENTS ? sliceAt(earliest) : 0;
        long spanned = count > FEW_EVENTS ? Times.minus(sliceAt(latest), first) : Long.MAX_VALUE;
        if (spanned == 0) {
            Arrays.fill(slices, 0, lanes[count - 1] + 1, first);
        } else if (spanned <= 2 && latest - earliest > 0) {
            // Two comparisons in place of a division.
            long beforeSecond = sliceStart(first + 1) - 1;
            long beforeThird = spanned == 2 ? sliceStart(first + 2) - 1 : latest;
            for (int i = 0; i < count; i++) {
                long time = times[lanes[i]];
                slices[lanes[i]] = first + ((beforeSecond - time) >>> 63) + ((beforeThird - time) >>> 63);
            }
        } else {
            for (int i = 0; i < count; i++) {
                slices[lanes[i]] = sliceAt(times[lanes[i]]);
            }
        }
        return spanned == 0;
    }

    private long sliceOnClock(long reading) {
        if (months != null) {
            return months.runAt(reading);
        }
        long slides = reading / slide;
        long rest = reading - slides * slide;
        if (rest < 0) {
            slides--;
            rest += slide;
        }
        rest -= origin;
        if (rest < 0) {
            slides--;
            rest += slide;
        }
        long limit = LAST_SLICE >> split;
        return (Math.max(-limit, Math.min(limit, slides)) << split) + (rest >= cut ? split : 0);
    }

    public long sliceStart(long slice) {
        long reading = months != null ? months.start(slice) : startOnClock(slice);
        boolean infinite = reading == Times.MINUS_INFINITY || reading == Times.PLUS_INFINITY;
        return clock == null || infinite ? reading : clock.firstShowing(reading);
    }

    private long startOnClock(long slice) {
        long slides = slice >> split;
        long within = (slice & split) * cut;
        // Counts towards zero, so that only a bound that is itself out of range saturates.
        return slides >= 0
                ? Times.plus(Times.plus(Times.times(slides, slide), origin), within)
                : Times.plus(Times.times(slides + 1, slide), origin - slide + within);
    }

    public long firstSlice(long window) {
        return window << split;
    }

    /** The first slice after the window. */
    public long endSlice(long window) {
        return firstSlice(window) + slicesPerWindow;
    }

    public long firstWindow(long slice) {
        return ((slice - slicesPerWindow) >> split) + 1;
    }

    public long lastWindow(long slice) {
        return slice >> split;
    }

    public long start(long window) {
        return sliceStart(firstSlice(window));
    }

    public long end(long window) {
        return sliceStart(endSlice(window));
    }

    /** The last window that ends at or before a time. */
    public long lastEndedBy(long time) {
        return firstWindow(sliceAt(time)) - 1;
    }

    /** How long after one window another ends, on the local clock. */
    public long distance(long earlier, long later) {
        return months != null
                ? Times.times(months.firstDay(later + 1) - months.firstDay(earlier + 1), Times.DAY)
                : Times.times(later - earlier, slide);
    }
}
