package dev.weir.cli.internal;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.UUID;

/** Spells figures for people, the same in every locale. */
public final class Words {
    private static final String[] TIME_UNITS = {"d", "h", "m", "s", "ms", "us", "ns"};
    private static final long[] TIME_NANOS = {
        86_400_000_000_000L, 3_600_000_000_000L, 60_000_000_000L, 1_000_000_000L, 1_000_000L, 1_000L, 1L
    };
    private static final String[] SIZE_UNITS = {"bytes", "KB", "MB", "GB", "TB"};

    private Words() {}

    /** As in 1,544. */
    public static String number(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** As in "1 event" and "1,544 events". */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Exactly, in the largest unit that divides it, as an option would take it. */
    public static String duration(Duration duration) {
        long nanos = duration.toNanos();
        if (nanos == 0) {
            return "0";
        }
        int unit = 0;
        while (nanos % TIME_NANOS[unit] != 0) {
            unit++;
        }
        return nanos / TIME_NANOS[unit] + TIME_UNITS[unit];
    }

    /** Rounds a delay up to whole milliseconds, so that advice such as --delay does not show nine digits. */
    public static Duration roundUp(Duration delay) {
        long nanos = delay.toNanos();
        return nanos % 1_000_000 == 0 || nanos > Long.MAX_VALUE - 1_000_000
                ? delay
                : Duration.ofMillis(delay.toMillis() + 1);
    }

    public static String bytes(long bytes) {
        int unit = 0;
        while (unit < SIZE_UNITS.length - 1 && bytes >> (10 * unit) >= 10 * 1024) {
            unit++;
        }
        return number(bytes >> (10 * unit)) + " " + SIZE_UNITS[unit];
    }

    /** ISO 8601, with 0, 3, 6 or 9 fraction digits. */
    public static String time(long epochNanos, ZoneId zone) {
        ZonedDateTime time = Instant.EPOCH.plusNanos(epochNanos).atZone(zone);
        String asIfUtc =
                time.toInstant().plusSeconds(time.getOffset().getTotalSeconds()).toString();
        return asIfUtc.substring(0, asIfUtc.length() - 1) + time.getOffset();
    }

    /** The text with every control character but the line feed escaped, so that data cannot steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != '\n' && c != '\t' && Character.isISOControl(c)) {
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    /** A hash of any text that is safe in a file's name. Outputs store it, so the algorithm must not change. */
    public static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
