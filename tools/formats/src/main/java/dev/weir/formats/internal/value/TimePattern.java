package dev.weir.formats.internal.value;

import dev.weir.internal.codec.TimeZoneText;
import java.nio.charset.StandardCharsets;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A pattern of {@link DateTimeFormatter}, read as people mean it: dd takes one digit too, yy reaches from 1969 to 2068,
 * 24:00 is the next midnight, and a zone's abbreviation is a fixed offset. Immutable.
 */
public final class TimePattern {
    /** The text has no time under the pattern. */
    static final class Misfit extends Exception {
        Misfit(String why) {
            super(why, null, false, false);
        }
    }

    /** A time, and whether its text said which zone it is in. */
    record Reading(Instant instant, boolean hasZone) {}

    private static final Pattern PART = Pattern.compile("'[^']*'|([A-Za-z])\\1*|.", Pattern.DOTALL);
    private static final Pattern ABBREVIATION = Pattern.compile("(?<![\\w/])[A-Za-z]{3,5}(?![\\w/+-])");
    private static final Pattern NUMBER =
            Pattern.compile("\\d+|(?i:[ap]m)\\b|Z$| ?[+-]\\d\\d:?\\d\\d$|\\b[A-Z]{3,5}$|[A-Za-z]+");

    private final String text;
    private final DateTimeFormatter formatter;
    private final boolean namesZone;

    public TimePattern(String text) {
        this.text = text;
        String advice =
                "the time format is s, ms, us, ns, excel or a pattern such as 'dd/MM/yyyy HH:mm:ss', not '" + text;
        if (text.isBlank() || text.contains("%Y") || text.contains("%H")) {
            throw new IllegalArgumentException(advice + "'");
        }
        List<String> parts =
                PART.matcher(text).results().map(MatchResult::group).toList();
        namesZone = parts.stream().anyMatch(part -> part.matches("z{1,3}"));
        try {
            new DateTimeFormatterBuilder().appendPattern(text);
            formatter = compile(parts);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(advice + "': " + e.getMessage(), e);
        }
    }

    private static DateTimeFormatter compile(List<String> parts) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        StringBuilder run = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            String part = parts.get(i);
            boolean standsAlone = Stream.of(i - 1, i + 1)
                    .noneMatch(next ->
                            next >= 0 && next < parts.size() && parts.get(next).matches("[A-Za-z]+"));
            if (part.equals("yy") || part.equals("uu")) {
                builder.appendPattern(run.toString()).appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
                run.setLength(0);
            } else {
                run.append(standsAlone && part.matches("dd|MM|HH|hh") ? part.substring(1) : part);
            }
        }
        return builder.appendPattern(run.toString())
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** A pattern that fits a value whose day and month could be swapped. */
    public static String fitting(String value, boolean dayFirst) {
        Iterator<String> fields = List.of(
                        dayFirst ? "d" : "M",
                        dayFirst ? "M" : "d",
                        "y",
                        value.matches("(?i).*[ap]m\\b.*") ? "h" : "H",
                        "m",
                        "s",
                        "S")
                .iterator();
        return NUMBER.matcher(value).replaceAll(found -> {
            String part = found.group();
            if (Character.isDigit(part.charAt(0)) && fields.hasNext()) {
                return fields.next().repeat(part.length());
            }
            return part.matches("(?i)[ap]m")
                    ? "a"
                    : part.matches("Z| ?[+-].*")
                            ? (part.startsWith(" ") ? " " : "") + (part.contains(":") ? "XXX" : "XX")
                            : part.matches("[A-Z]{3,5}") ? "z" : "'" + part + "'";
        });
    }

    public Reading read(String value, TimeZoneText zone) throws Misfit {
        Matcher name = ABBREVIATION.matcher(value);
        while (namesZone && name.find()) {
            byte[] letters = name.group().getBytes(StandardCharsets.US_ASCII);
            if (zone.offsetOf(0, letters, 0, letters.length) != TimeZoneText.UNKNOWN) {
                // The JDK would take the abbreviation for some region that has it, and apply that one's seasons.
                Reading local =
                        readPlain(value.substring(0, name.start()) + "+00:00" + value.substring(name.end()), zone);
                int offset = zone.offsetOf(local.instant.getEpochSecond(), letters, 0, letters.length);
                if (offset == TimeZoneText.AMBIGUOUS) {
                    throw new Ambiguity(Ambiguity.Kind.ZONE, value);
                }
                return new Reading(local.instant.minusSeconds(offset), true);
            }
        }
        return readPlain(value, zone);
    }

    private Reading readPlain(String value, TimeZoneText zone) throws Misfit {
        TemporalAccessor parsed = parse(value);
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if ((date == null && hasPart(parsed, true)) || (time == null && (date == null || hasPart(parsed, false)))) {
            throw new Misfit("is only part of a time under --time-format '" + text
                    + "' (the year is yyyy, the day dd, the hour HH)");
        }
        ZoneId offset = parsed.query(TemporalQueries.offset());
        ZoneId named = offset != null ? offset : parsed.query(TemporalQueries.zone());
        if (namesZone
                && offset == null
                && named != null
                && !named.getRules().isFixedOffset()
                && !value.contains(named.getId())) {
            throw new Misfit("has a zone's name that Weir does not know");
        }
        LocalDateTime local = LocalDateTime.of(
                date == null ? LocalDate.EPOCH.plus(parsed.query(DateTimeFormatter.parsedExcessDays())) : date,
                time == null ? LocalTime.MIDNIGHT : time);
        return new Reading(local.atZone(named == null ? zone.offsets.id : named).toInstant(), named != null);
    }

    /** Only the lenient style takes 24:00, and it would also take the 30th of February. */
    private TemporalAccessor parse(String value) throws Misfit {
        TemporalAccessor raw = formatter.parseUnresolved(value, new ParsePosition(0));
        boolean endsDay =
                raw != null && raw.isSupported(ChronoField.HOUR_OF_DAY) && raw.getLong(ChronoField.HOUR_OF_DAY) == 24;
        try {
            TemporalAccessor parsed =
                    (endsDay ? formatter.withResolverStyle(ResolverStyle.SMART) : formatter).parse(value);
            LocalDate date = parsed.query(TemporalQueries.localDate());
            if (raw == null
                    || !endsDay
                    || date == null
                    || !raw.isSupported(ChronoField.DAY_OF_MONTH)
                    || date.minusDays(1).getDayOfMonth() == raw.getLong(ChronoField.DAY_OF_MONTH)) {
                return parsed;
            }
            throw new Misfit("is on a day that does not exist");
        } catch (DateTimeException e) {
            throw new Misfit("does not match --time-format '" + text + "'");
        }
    }

    private static boolean hasPart(TemporalAccessor parsed, boolean ofDate) {
        return Arrays.stream(ChronoField.values())
                .filter(field -> field != ChronoField.ERA && (ofDate ? field.isDateBased() : field.isTimeBased()))
                .anyMatch(parsed::isSupported);
    }
}
