package dev.weir.internal.plan;

import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.function.LongUnaryOperator;

/** Builds the calls that read the calendar, and says where those that round a time put their bounds. */
public final class TimeCalls {
    /** As in DuckDB, buckets count from Monday, 2000-01-03, and those of months from January 2000. */
    private static final long FIRST_BUCKET = 10_959 * Times.DAY;

    private static final int FIRST_MONTH = 30 * 12;
    private static final int MOST_MONTHS = 292 * 12;

    private TimeCalls() {}

    public static Node truncate(Node time, TemporalUnit unit) {
        return Calls.of(Op.DATE_TRUNC, Type.TIMESTAMP, time, Calls.word(CalendarUnit.of(unit)));
    }

    public static Node bucket(Node time, long widthNanos, long offsetNanos) {
        return Calls.of(Op.TIME_BUCKET, Type.TIMESTAMP, time, Calls.integer(widthNanos), Calls.integer(offsetNanos));
    }

    public static Node bucket(Node time, Period width, long offsetNanos) {
        int months = months(width, "a bucket's width");
        return Calls.of(Op.MONTH_BUCKET, Type.TIMESTAMP, time, Calls.integer(months), Calls.integer(offsetNanos));
    }

    public static Node extract(Node time, TemporalField field) {
        return Calls.of(Op.EXTRACT, Type.INTEGER, time, Calls.word(CalendarField.of(field)));
    }

    /** A period that the user gave for {@code what}, in months. */
    public static int months(Period period, String what) {
        PlanRules.refuseIf(
                !period.equals(period.withDays(0)), what + " is whole months, or else a Duration; not " + period);
        PlanRules.refuseIf(period.toTotalMonths() <= 0, what + " must be longer than 0");
        PlanRules.refuseIf(period.toTotalMonths() > MOST_MONTHS, what + " is too long: the most is 292 years");
        return (int) period.toTotalMonths();
    }

    static boolean rounds(Op op) {
        return op == Op.DATE_TRUNC || op == Op.TIME_BUCKET || op == Op.MONTH_BUCKET;
    }

    /** What a call that rounds makes of a time. For one thread. */
    public static LongUnaryOperator rounding(Node.Call call, ZoneId zone) {
        return new Rounding(grid(call, zone));
    }

    private static Grid grid(Node.Call call, ZoneId zone) {
        if (call.op() == Op.DATE_TRUNC) {
            CalendarUnit unit = Calls.wordAt(call, 1, CalendarUnit.class);
            return unit.months > 0
                    ? Grid.ofMonths(unit.months, FIRST_MONTH, 0, zone)
                    : Grid.onWallClock(unit.nanos, zone);
        }
        long width = Calls.integerAt(call, 1);
        long offset = Calls.integerAt(call, 2);
        if (call.op() == Op.MONTH_BUCKET) {
            return Grid.ofMonths((int) width, FIRST_MONTH, offset, zone);
        }
        long fromWindows = Math.floorMod(FIRST_BUCKET - Grid.firstStart(width), width);
        return Grid.of(width, width, Math.floorMod(offset, width) - width + fromWindows, zone);
    }

    /** Remembers the last bucket, in which the next time mostly lies too. */
    private static final class Rounding implements LongUnaryOperator {
        private final Grid grid;
        private long start;
        private long end;

        Rounding(Grid grid) {
            this.grid = grid;
        }

        @Override
        public long applyAsLong(long time) {
            if (time < start || time >= end) {
                long bucket = grid.sliceAt(time);
                start = grid.start(bucket);
                end = grid.end(bucket);
            }
            return start;
        }
    }
}
