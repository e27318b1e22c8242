package dev.weir.internal.plan;

import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Arrays;

/** What {@link Op#DATE_TRUNC} rounds to. Its name is stored in state directories. */
enum CalendarUnit {
    MICROSECOND(ChronoUnit.MICROS, 0),
    MILLISECOND(ChronoUnit.MILLIS, 0),
    SECOND(ChronoUnit.SECONDS, 0),
    MINUTE(ChronoUnit.MINUTES, 0),
    HOUR(ChronoUnit.HOURS, 0),
    DAY(ChronoUnit.DAYS, 0),
    WEEK(ChronoUnit.WEEKS, 0),
    MONTH(ChronoUnit.MONTHS, 1),
    QUARTER(IsoFields.QUARTER_YEARS, 3),
    YEAR(ChronoUnit.YEARS, 12),
    DECADE(ChronoUnit.DECADES, 120),
    CENTURY(ChronoUnit.CENTURIES, 1200);

    /** Its length on the local clock, unless it is some months. */
    final long nanos;

    final int months;

    @SuppressWarnings("ImmutableEnumChecker") // The JDK's units are immutable.
    private final TemporalUnit unit;

    CalendarUnit(TemporalUnit unit, int months) {
        this.unit = unit;
        this.months = months;
        nanos = unit.getDuration().toNanos();
    }

    static CalendarUnit of(TemporalUnit unit) {
        return Arrays.stream(values())
                .filter(known -> known.unit.equals(unit))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a time is truncated to one of "
                        + Arrays.stream(values()).map(known -> known.unit).toList() + ", not to " + unit
                        + "; bucket(...) takes any width"));
    }
}
