package dev.weir.internal.plan;

import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.Arrays;

/** What {@link Op#EXTRACT} reads. Its name is stored in state directories. */
public enum CalendarField {
    YEAR(ChronoField.YEAR),
    QUARTER(IsoFields.QUARTER_OF_YEAR),
    MONTH(ChronoField.MONTH_OF_YEAR),
    DAY(ChronoField.DAY_OF_MONTH),
    DOY(ChronoField.DAY_OF_YEAR),
    ISOYEAR(IsoFields.WEEK_BASED_YEAR),
    WEEK(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
    ISODOW(ChronoField.DAY_OF_WEEK),
    HOUR(ChronoField.HOUR_OF_DAY),
    MINUTE(ChronoField.MINUTE_OF_HOUR),
    SECOND(ChronoField.SECOND_OF_MINUTE),
    MILLI_OF_SECOND(ChronoField.MILLI_OF_SECOND),
    MICRO_OF_SECOND(ChronoField.MICRO_OF_SECOND),
    NANO_OF_SECOND(ChronoField.NANO_OF_SECOND),
    NANO_OF_DAY(ChronoField.NANO_OF_DAY),
    TIMEZONE(ChronoField.OFFSET_SECONDS);

    @SuppressWarnings("ImmutableEnumChecker") // The JDK's fields are immutable.
    private final TemporalField field;

    CalendarField(TemporalField field) {
        this.field = field;
    }

    static CalendarField of(TemporalField field) {
        return Arrays.stream(values())
                .filter(known -> known.field.equals(field))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the fields of a time are "
                        + Arrays.stream(values()).map(known -> known.field).toList() + ", not " + field));
    }
}
