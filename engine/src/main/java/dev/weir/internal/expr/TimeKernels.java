package dev.weir.internal.expr;

import dev.weir.internal.plan.CalendarField;
import dev.weir.internal.value.Days;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import dev.weir.internal.value.ZoneOffsets;
import java.util.function.LongUnaryOperator;

/** The functions that read a zone's clock and calendar. */
final class TimeKernels {
    private static final long MINUTE = 60 * Times.SECOND;
    private static final int THURSDAY = 4;

    private TimeKernels() {}

    static Kernel round(Vector times, LongUnaryOperator rounding, Vector result) {
        return (from, to) -> {
            for (int lane = from; lane < to; lane++) {
                result.setLong(lane, rounding.applyAsLong(times.values[lane]));
            }
        };
    }

    static Kernel extract(Vector times, CalendarField field, ZoneOffsets zone, Vector result) {
        return Kernel.perLane(lane -> {
            long time = times.values[lane];
            long offset = zone.offsetNanosAt(time);
            // The day is split off first, so that the offset cannot overflow at the ends of time.
            long sinceMidnight = Math.floorMod(time, Times.DAY) + offset;
            long day = Math.floorDiv(time, Times.DAY) + Math.floorDiv(sinceMidnight, Times.DAY);
            result.setLong(lane, read(field, day, Math.floorMod(sinceMidnight, Times.DAY), offset));
        });
    }

    private static long read(CalendarField field, long day, long nanoOfDay, long offset) {
        return switch (field) {
            case YEAR -> Days.year(day);
            case QUARTER -> (month(day) + 2) / 3;
            case MONTH -> month(day);
            case DAY -> day - Days.of(Days.year(day), month(day), 1) + 1;
            case DOY -> dayOfYear(day);
            case ISOYEAR -> Days.year(thursdayOfWeek(day));
            case WEEK -> (dayOfYear(thursdayOfWeek(day)) + 6) / 7;
            case ISODOW -> dayOfWeek(day);
            case HOUR -> nanoOfDay / (60 * MINUTE);
            case MINUTE -> nanoOfDay / MINUTE % 60;
            case SECOND -> nanoOfDay / Times.SECOND % 60;
            case MILLI_OF_SECOND -> nanoOfDay % Times.SECOND / 1_000_000;
            case MICRO_OF_SECOND -> nanoOfDay % Times.SECOND / 1_000;
            case NANO_OF_SECOND -> nanoOfDay % Times.SECOND;
            case NANO_OF_DAY -> nanoOfDay;
            case TIMEZONE -> offset / Times.SECOND;
        };
    }

    private static int month(long day) {
        return Days.month(Days.year(day), day);
    }

    private static long dayOfYear(long day) {
        return day - Days.of(Days.year(day), 1, 1) + 1;
    }

    /** Monday is 1. The day 0 was a Thursday. */
    private static int dayOfWeek(long day) {
        return Math.floorMod(day + THURSDAY - 1, 7) + 1;
    }

    /** An ISO week belongs to the year of its Thursday. */
    private static long thursdayOfWeek(long day) {
        return day - dayOfWeek(day) + THURSDAY;
    }
}
