package dev.weir.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * All that a step of a dataflow ever gives.
 *
 * @param facts in order of their moments
 * @param watermarks for each time column, its watermark after each moment
 */
record History(List<Fact> facts, Map<Column, long[]> watermarks) {
    static final long PLUS_INFINITY = Long.MAX_VALUE;

    History {
        facts = facts.stream().sorted(Comparator.comparingInt(Fact::moment)).toList();
    }

    long watermark(Column column, int moment) {
        return watermarks.get(column)[moment];
    }

    /** The first moment, from this one on, after which the column's watermark is at least at the time. */
    int reaches(Column column, long time, int from) {
        int moment = from;
        while (watermark(column, moment) < time) {
            moment++;
        }
        return moment;
    }

    /** The same, for a watermark that is beyond the time. */
    int passes(Column column, long time, int from) {
        return reaches(column, time + 1, from);
    }

    /** The column's watermarks after a function that keeps their order. The infinities stay. */
    long[] watermarks(Column column, LongUnaryOperator function) {
        return Arrays.stream(watermarks.get(column))
                .map(time -> time == ModelWatermark.MINUS_INFINITY || time == PLUS_INFINITY
                        ? time
                        : function.applyAsLong(time))
                .toArray();
    }
}
