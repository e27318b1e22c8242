package dev.weir.internal.value;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** Nanoseconds since 1970, in arithmetic that saturates. */
public final class Times {
    public static final long MINUS_INFINITY = Long.MIN_VALUE;
    public static final long PLUS_INFINITY = Long.MAX_VALUE;
    public static final long SECOND = 1_000_000_000L;
    public static final long DAY = 86_400 * SECOND;

    private static final long[] UNIT_NANOS = {DAY, 3_600 * SECOND, 60 * SECOND, SECOND, 1_000_000, 1_000, 1};
    private static final String[] UNIT_NAMES = {"d", "h", "m", "s", "ms", "us", "ns"};

    private Times() {}

    public static long plus(long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) < 0 ? (a < 0 ? MINUS_INFINITY : PLUS_INFINITY) : sum;
    }

    public static long minus(long a, long b) {
        long difference = a - b;
        return ((a ^ b) & (a ^ difference)) < 0 ? (a < 0 ? MINUS_INFINITY : PLUS_INFINITY) : difference;
    }

    public static long times(long a, long b) {
        long low = a * b;
        long high = Math.multiplyHigh(a, b);
        return high == low >> 63 ? low : high < 0 ? MINUS_INFINITY : PLUS_INFINITY;
    }

    /** A duration that the user gave for {@code what}, in nanoseconds. */
    public static long nanos(Duration duration, String what) {
        try {
            return duration.toNanos();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(what + " is too long: the most is 292 years", e);
        }
    }

    public static long nonNegative(Duration duration, String what) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(what + " cannot be negative");
        }
        return nanos(duration, what);
    }

    public static long positive(Duration duration, String what) {
        if (duration.isNegative() || duration.isZero()) {
            throw new IllegalArgumentException(what + " must be longer than 0");
        }
        return nanos(duration, what);
    }

    /** Empty at minus infinity. */
    public static OptionalLong finite(long time) {
        return time == MINUS_INFINITY ? OptionalLong.empty() : OptionalLong.of(time);
    }

    public static Instant instant(long epochNanos) {
        return Instant.ofEpochSecond(0, epochNanos);
    }

    /** The duration that {@link #describe} gave this text for. */
    public static long described(String text) {
        String unit = text.replaceFirst("^\\d+", "");
        long count = Long.parseLong(text.substring(0, text.length() - unit.length()));
        return count == 0 ? 0 : count * UNIT_NANOS[List.of(UNIT_NAMES).indexOf(unit)];
    }

    /** A duration in the largest unit that holds it exactly, such as {@code 250ms}. */
    public static String describe(long nanos) {
        int unit = 0;
        while (nanos % UNIT_NANOS[unit] != 0) {
            unit++;
        }
        return nanos == 0 ? "0" : nanos / UNIT_NANOS[unit] + UNIT_NAMES[unit];
    }
}
