package dev.weir.sql;

import java.time.Period;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads spans of months and years, which are no durations, since their length varies. */
final class Months {
    static final String NO_FIXED_LENGTH =
            "months and years have no fixed length, so they only size a tumble or a time_bucket; use days, as in '30d'";

    private static final Pattern SPAN = Pattern.compile(
            "(?:(\\d{1,6})\\s*(?:y|yrs?|years?))?\\s*(?:(\\d{1,6})\\s*quarters?)?\\s*(?:(\\d{1,6})\\s*(?:mo|mons?|months?))?");
    private static final Pattern CAPITAL_M = Pattern.compile("\\s*(\\d+)\\s*M\\s*");

    private Months() {}

    /** Null unless the text is such as {@code 1mo}, {@code 3 months} or {@code 1y6mo}. */
    static @Nullable Period parse(String text) {
        Matcher parts = SPAN.matcher(text.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT));
        return text.isBlank() || !parts.matches()
                ? null
                : Period.ofMonths(12 * number(parts.group(1)) + 3 * number(parts.group(2)) + number(parts.group(3)));
    }

    /** The same for a constant in quotes or an INTERVAL. */
    static @Nullable Period of(Term term) {
        Object value = term instanceof Term.Literal literal ? literal.value() : null;
        return value instanceof Period months ? months : value instanceof String text ? parse(text) : null;
    }

    /** For a duration that some tools would read as months; else null. */
    static @Nullable String warning(String duration) {
        Matcher amount = CAPITAL_M.matcher(duration);
        return amount.matches()
                ? "'" + duration + "' is read as minutes; a month is '1mo'. Write '" + amount.group(1) + "m' or '"
                        + amount.group(1) + "mo'"
                : null;
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
