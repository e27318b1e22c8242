package dev.weir.internal.time;

import dev.weir.internal.value.Times;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where the watermark stands at each lane of a batch. An event is judged against the watermark before it, and then moves
 * it. Most batches pass nothing that an operator waits for, so the steps are worked out only when one asks.
 */
public final class WatermarkTrack {
    private static final long[] NO_TIMES = {};

    private final long[] steps;
    private LongUnaryOperator afterEventAt = time -> time;
    private long[] times = NO_TIMES;
    private @Nullable WatermarkTrack source;
    private Clock clock = Clock.SAME;
    private int size;
    private long first = Times.MINUS_INFINITY;
    private long last = Times.MINUS_INFINITY;
    private boolean worked;

    public WatermarkTrack(int capacity) {
        steps = new long[capacity + 1];
    }

    /** For a batch whose lanes move nothing, such as the rows of a window. */
    public void standAt(long watermark) {
        first = watermark;
        last = watermark;
    }

    /** For a batch of events. One that must not move the watermark has minus infinity as its time. */
    void follow(long[] eventTimes, int count, long from, long to, LongUnaryOperator rule) {
        times = eventTimes;
        size = count;
        first = from;
        last = to;
        afterEventAt = rule;
        worked = false;
    }

    /** Derives this track from another, through a time column's clock. A track is always filled in the same way. */
    public void follow(WatermarkTrack other, int lanes, Clock column) {
        source = other;
        clock = column;
        size = lanes;
        first = column.at(other.first);
        last = other.first == other.last ? first : column.at(other.last);
        worked = false;
    }

    /** The watermark that a lane is judged against. The lane may be the one past the last. */
    public long before(int lane) {
        return first == last || lane == 0 ? first : steps()[lane];
    }

    /** The watermark after the whole batch. */
    public long last() {
        return last;
    }

    /** The first place from {@code from} up to {@code to} whose lane meets a watermark of at least this, else {@code to}. */
    public int firstMeeting(long watermark, int[] lanes, int from, int to) {
        if (last < watermark) {
            return to;
        }
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (before(lanes[middle]) < watermark) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public boolean follows(WatermarkTrack other) {
        return other.equals(source);
    }

    /** Inverts the clock: the greatest watermark of the followed track at which this one is at most {@code limit}. */
    public long lastFollowedUpTo(long limit) {
        long low = Times.MINUS_INFINITY;
        long high = Times.PLUS_INFINITY;
        while (low + 1 < high) {
            long middle = (low & high) + ((low ^ high) >> 1);
            if (clock.at(middle) <= limit) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long[] steps() {
        if (source != null && clock.equals(Clock.SAME)) {
            return source.steps();
        }
        if (!worked && source != null) {
            translate(source);
        } else if (!worked) {
            workOut();
        }
        return steps;
    }

    private void translate(WatermarkTrack other) {
        steps[0] = first;
        for (int lane = 1; lane <= size; lane++) {
            long watermark = other.before(lane);
            steps[lane] = watermark == other.before(lane - 1) ? steps[lane - 1] : clock.at(watermark);
        }
        worked = true;
    }

    private void workOut() {
        long greatest = Times.MINUS_INFINITY;
        long watermark = first;
        for (int lane = 0; lane < size; lane++) {
            if (times[lane] > greatest) {
                greatest = times[lane];
                watermark = afterEventAt.applyAsLong(greatest);
            }
            steps[lane + 1] = watermark;
        }
        worked = true;
    }
}
