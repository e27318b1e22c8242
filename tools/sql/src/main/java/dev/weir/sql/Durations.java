package dev.weir.sql;

import dev.weir.sql.internal.syntax.DurationUnits;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations as SQL and the command line write them. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("\\s*(\\d{1,30}(?:\\.\\d{1,30})?)\\s*([a-zµμ]+)");

    private Durations() {}

    /**
     * Reads {@code 250ms}, {@code 9h30m}, {@code 1.5s}, {@code 10 minutes}, {@code -2h} or {@code 0}. The units are ns,
     * us, ms, s, m, h, d and w, or their names.
     *
     * @throws IllegalArgumentException for anything else, or for more than 292 years
     */
    public static Duration parse(String text) {
        String signed = text.strip().toLowerCase(Locale.ROOT);
        boolean negative = signed.startsWith("-");
        String parts = negative || signed.startsWith("+") ? signed.substring(1) : signed;
        if (parts.matches("0+")) {
            return Duration.ZERO;
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(parts);
        int at = 0;
        do {
            long unit = part.region(at, parts.length()).lookingAt() ? DurationUnits.nanos(part.group(2)) : 0;
            if (unit == 0) {
                throw new IllegalArgumentException("'" + text + "' is not a duration; write a number and a unit "
                        + "(ns, us, ms, s, m, h, d or w), such as 250ms, 9h30m or 10 minutes");
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
            at = part.end();
        } while (at < parts.length());
        try {
            return Duration.ofNanos((negative ? nanos.negate() : nanos).longValueExact());
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is out of range: a duration is whole nanoseconds, and at most 292 years", e);
        }
    }
}
