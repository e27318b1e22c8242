package dev.weir.sql;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a time that is written in a query. */
final class TimeLiterals {
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?) ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private TimeLiterals() {}

    static boolean hasNoDate(String text) {
        Matcher parts = TIME.matcher(text.strip());
        return parts.matches() && parts.group(1) == null;
    }

    /** A date alone is its midnight, and a time of day alone is on 1970-01-01. */
    static Instant parse(String text, ZoneId zone) {
        Matcher parts = TIME.matcher(text.strip());
        String problem = "'" + text + "' is not a time; write it like '2024-03-25 10:00:00', with or without an offset";
        if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
            throw new SqlException(problem);
        }
        try {
            return ZonedDateTime.of(
                            parts.group(1) == null ? LocalDate.EPOCH : LocalDate.parse(parts.group(1)),
                            parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)),
                            parts.group(3) == null ? zone : ZoneId.of(parts.group(3)))
                    .toInstant();
        } catch (DateTimeException e) {
            throw new SqlException(problem, e);
        }
    }
}
