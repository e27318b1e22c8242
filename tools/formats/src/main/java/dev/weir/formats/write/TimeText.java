package dev.weir.formats.write;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;

/** Writes times as ISO 8601. It allocates only on first meeting a period between two of the zone's clock changes. */
final class TimeText {
    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int DAYS_PER_400_YEARS = 146_097;
    private static final int DAYS_FROM_MARCH_0000_TO_1970 = 719_468;

    private record Period(long fromSecond, long untilSecond, ZoneOffset offset) {}

    private final ZoneRules rules;
    private Period[] periods = {};

    TimeText(ZoneId zone) {
        rules = zone.getRules();
    }

    void write(long epochNanos, Bytes out) {
        long second = Math.floorDiv(epochNanos, NANOS_PER_SECOND);
        ZoneOffset offset = offsetAt(second);
        long local = second + offset.getTotalSeconds();
        date((int) Math.floorDiv(local, SECONDS_PER_DAY), out);
        int ofDay = Math.floorMod(local, SECONDS_PER_DAY);
        part('T', ofDay / 3600, out);
        part(':', ofDay / 60 % 60, out);
        part(':', ofDay % 60, out);
        fraction(Math.floorMod(epochNanos, NANOS_PER_SECOND), out);
        out.addAscii(offset.getId());
    }

    /** Counts in years that start in March, so that a leap day is the last of its year. */
    private static void date(int epochDay, Bytes out) {
        int days = epochDay + DAYS_FROM_MARCH_0000_TO_1970;
        int centuries = (4 * days + 3) / DAYS_PER_400_YEARS;
        int ofCentury = days - centuries * DAYS_PER_400_YEARS / 4;
        int years = (4 * ofCentury + 3) / 1461;
        int ofYear = ofCentury - years * 1461 / 4;
        int months = (5 * ofYear + 2) / 153;
        out.addDigits(100 * centuries + years + months / 10, 4);
        part('-', (months + 2) % 12 + 1, out);
        part('-', ofYear - (153 * months + 2) / 5 + 1, out);
    }

    private static void part(char separator, int value, Bytes out) {
        out.add(separator);
        out.addDigits(value, 2);
    }

    private static void fraction(int nanos, Bytes out) {
        if (nanos != 0) {
            int value = nanos;
            int digits = 9;
            for (; value % 1000 == 0; digits -= 3) {
                value /= 1000;
            }
            out.add('.');
            out.addDigits(value, digits);
        }
    }

    private ZoneOffset offsetAt(long second) {
        for (int i = periods.length - 1; i >= 0; i--) {
            if (periods[i].fromSecond() <= second && second < periods[i].untilSecond()) {
                return periods[i].offset();
            }
        }
        Instant instant = Instant.ofEpochSecond(second);
        ZoneOffsetTransition last = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        ZoneOffset offset = rules.getOffset(instant);
        periods = Arrays.copyOf(periods, periods.length + 1);
        periods[periods.length - 1] = new Period(
                last == null ? Long.MIN_VALUE : last.toEpochSecond(),
                next == null ? Long.MAX_VALUE : next.toEpochSecond(),
                offset);
        return offset;
    }
}
