package dev.weir.sql.internal.syntax;

/** The units of a duration. The parser needs them to tell where an INTERVAL ends. */
public final class DurationUnits {
    private static final long SECOND = 1_000_000_000L;

    private DurationUnits() {}

    /** The length of a unit in lower case, or 0 if there is no such unit. */
    public static long nanos(String unit) {
        return switch (unit) {
            case "ns", "nanos", "nanosecond", "nanoseconds" -> 1;
            case "us", "µs", "μs", "micros", "microsecond", "microseconds" -> 1_000;
            case "ms", "millis", "millisecond", "milliseconds" -> 1_000_000;
            case "s", "sec", "secs", "second", "seconds" -> SECOND;
            case "m", "min", "mins", "minute", "minutes" -> 60 * SECOND;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600 * SECOND;
            case "d", "day", "days" -> 86_400 * SECOND;
            case "w", "week", "weeks" -> 7 * 86_400 * SECOND;
            default -> 0;
        };
    }
}
