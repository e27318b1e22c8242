package dev.weir.internal.codec;

import dev.weir.internal.value.Days;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;

/** Writes ISO 8601 in a zone, with 0, 3, 6 or 9 digits of fraction: {@code 2024-03-01T09:30:00.250+01:00}. It allocates nothing. */
public final class TimePrinter {
    /** Holds the last time that was printed. */
    public final byte[] text = new byte["2024-03-01T09:30:00.123456789+01:00:00".length()];

    private final ZoneOffsets zone;
    private int length;

    public TimePrinter(ZoneOffsets zone) {
        this.zone = zone;
    }

    /** Returns the length of the text. */
    public int print(long epochNanos) {
        int offset = (int) (zone.offsetNanosAt(epochNanos) / Times.SECOND);
        long localSecond = Math.floorDiv(epochNanos, Times.SECOND) + offset;
        long day = Math.floorDiv(localSecond, Days.SECONDS);
        int year = Days.year(day);
        int month = Days.month(year, day);
        length = 0;
        digits(year, 4);
        part('-', month, 2);
        part('-', 1 + (int) (day - Days.of(year, month, 1)), 2);
        clock('T', Math.floorMod(localSecond, Days.SECONDS), true);
        int nanos = (int) Math.floorMod(epochNanos, Times.SECOND);
        if (nanos != 0) {
            int count = 9;
            for (; nanos % 1000 == 0; count -= 3) {
                nanos /= 1000;
            }
            part('.', nanos, count);
        }
        if (offset == 0) {
            text[length++] = 'Z';
        } else {
            clock(offset < 0 ? '-' : '+', Math.abs(offset), offset % 60 != 0);
        }
        return length;
    }

    private void clock(char before, int seconds, boolean withSeconds) {
        part(before, seconds / 3600, 2);
        part(':', seconds / 60 % 60, 2);
        if (withSeconds) {
            part(':', seconds % 60, 2);
        }
    }

    private void part(char before, int value, int count) {
        text[length++] = (byte) before;
        digits(value, count);
    }

    private void digits(int value, int count) {
        int rest = value;
        for (int at = length + count - 1; at >= length; at--, rest /= 10) {
            text[at] = (byte) ('0' + rest % 10);
        }
        length += count;
    }
}
