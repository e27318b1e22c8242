package dev.weir.internal.operator.window;

import dev.weir.internal.plan.Window;
import dev.weir.internal.value.Range;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;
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
    private static final long WEEK = 7 * 86_400 * Times.SECOND;
    private static final long FIRST_MONDAY = 4 * 86_400 * Times.SECOND;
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

    public Grid(Window.Grid window, ZoneId zone) {
        slide = window.slideNanos();
        cut = window.sizeNanos() % slide;
        split = cut == 0 ? 0 : 1;
        slicesPerWindow = ((window.sizeNanos() / slide) << split) + split;
        ZoneOffsets offsets = new ZoneOffsets(zone);
        clock = offsets.isFixed() ? null : new LocalClock(offsets, slide);
        long shift = (slide % WEEK == 0 ? FIRST_MONDAY : 0) - (clock == null ? offsets.offsetNanosAt(0) : 0);
        origin = Math.floorMod(Math.floorMod(window.offsetNanos(), slide) - slide + Math.floorMod(shift, slide), slide);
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

    long sliceStart(long slice) {
        long slides = slice >> split;
        long within = (slice & split) * cut;
        // Counts towards zero, so that only a bound that is itself out of range saturates.
        long reading = slides >= 0
                ? Times.plus(Times.plus(Times.times(slides, slide), origin), within)
                : Times.plus(Times.times(slides + 1, slide), origin - slide + within);
        boolean infinite = reading == Times.MINUS_INFINITY || reading == Times.PLUS_INFINITY;
        return clock == null || infinite ? reading : clock.firstShowing(reading);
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

    /** How many whole slides a duration holds. */
    long slidesIn(long nanos) {
        return nanos / slide;
    }
}
