package dev.weir.internal.value;

import java.time.Month;
import java.time.Year;

/** The Gregorian calendar in days since 1970, for positive years, without the objects of {@code java.time}. */
public final class Days {
    public static final int SECONDS = 86_400;

    private static final int EPOCH_YEAR = 1970;

    private Days() {}

    public static long of(int year, int month, int day) {
        long newYear = 365L * (year - EPOCH_YEAR) + leapYearsBefore(year) - leapYearsBefore(EPOCH_YEAR);
        return newYear + (Month.of(month).firstDayOfYear(Year.isLeap(year)) - 1) + (day - 1);
    }

    public static boolean exists(int year, int month, int day) {
        return month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
    }

    public static int year(long epochDay) {
        int year = EPOCH_YEAR + 1 + (int) (epochDay / 365);
        while (of(year, 1, 1) > epochDay) {
            year--;
        }
        return year;
    }

    public static int month(int year, long epochDay) {
        int month = Math.min(12, 1 + (int) (epochDay - of(year, 1, 1)) / 28);
        return of(year, month, 1) > epochDay ? month - 1 : month;
    }

    private static int leapYearsBefore(int year) {
        return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
    }
}
