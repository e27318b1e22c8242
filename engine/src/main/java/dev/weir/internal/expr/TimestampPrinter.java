package dev.weir.internal.expr;

import dev.weir.internal.value.Days;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;

/** Writes ISO 8601 in a zone, with 0, 3, 6 or 9 digits of fraction: {@code 2024-03-01T09:30:00.250+01:00}. */
final class TimestampPrinter {
    private TimestampPrinter() {}

    static void append(long epochNanos, ZoneOffsets zone, StringBuilder text) {
        int offsetSeconds = (int) (zone.offsetNanosAt(epochNanos) / Times.SECOND);
        long localSecond = Math.floorDiv(epochNanos, Times.SECOND) + offsetSeconds;
        appendDate(Math.floorDiv(localSecond, Days.SECONDS), text);
        appendClock(Math.floorMod(localSecond, Days.SECONDS), true, text.append('T'));
        appendFraction((int) Math.floorMod(epochNanos, Times.SECOND), text);
        if (offsetSeconds == 0) {
            text.append('Z');
        } else {
            appendClock(Math.abs(offsetSeconds), offsetSeconds % 60 != 0, text.append(offsetSeconds < 0 ? '-' : '+'));
        }
    }

    private static void appendDate(long epochDay, StringBuilder text) {
        int year = Days.year(epochDay);
        int month = Days.month(year, epochDay);
        appendPair(month, text.append(year).append('-'));
        appendPair(1 + (int) (epochDay - Days.of(year, month, 1)), text.append('-'));
    }

    private static void appendClock(int seconds, boolean withSeconds, StringBuilder text) {
        appendPair(seconds / 3600, text);
        appendPair(seconds / 60 % 60, text.append(':'));
        if (withSeconds) {
            appendPair(seconds % 60, text.append(':'));
        }
    }

    private static void appendFraction(int nanos, StringBuilder text) {
        if (nanos != 0) {
            text.append('.');
        }
        for (int unit = 1_000_000; nanos != 0; unit /= 1000) {
            int group = nanos / unit;
            appendPair(group % 100, text.append(group / 100));
            nanos %= unit;
        }
    }

    private static void appendPair(int value, StringBuilder text) {
        text.append(value / 10).append(value % 10);
    }
}
