package dev.weir.cli.internal;

import dev.weir.sql.Durations;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads options, and their values. */
public final class Parsers {
    private static final String SIZE = "(\\d{1,15}(?:\\.\\d{1,15})?) *(?:([kmgt])(?:i?b)?|b?)";

    private Parsers() {}

    /** A parser that fills in this annotated object. */
    public static CommandLine of(Object annotated) {
        // Picocli would otherwise load java.sql, for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
        return new CommandLine(annotated)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Parsers::duration)
                .registerConverter(Instant.class, Parsers::instant);
    }

    /** The value of an option that takes a duration or something else. */
    public static Duration duration(String option, String text) {
        try {
            return duration(text);
        } catch (TypeConversionException e) {
            throw Failure.wrongUse(option + ": " + e.getMessage());
        }
    }

    /** The value of an option that takes a zone, with or without a stream's name. */
    public static ZoneId zone(String option, String text) {
        try {
            return zone(text);
        } catch (TypeConversionException e) {
            throw Failure.wrongUse(option + ": " + e.getMessage());
        }
    }

    /** Reads 512MB, 2g or 1.5GiB. A kilobyte is 1,024 bytes. */
    public static long size(String option, String text) {
        Matcher size = Pattern.compile(SIZE).matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw Failure.wrongUse(option + ": '" + text + "' is not a size, such as 512MB or 2GB");
        }
        int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
        return new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(1L << shift))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    private static Duration duration(String text) {
        Duration duration;
        try {
            duration = Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
        if (duration.isNegative()) {
            throw new TypeConversionException("'" + text + "' is negative");
        }
        return duration;
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text).normalized();
        } catch (DateTimeException e) {
            throw new TypeConversionException("'" + text + "' is not a zone, such as UTC, America/New_York or +05:30");
        }
    }

    private static Instant instant(String text) {
        try {
            return text.matches("-?\\d{1,10}") ? Instant.ofEpochSecond(Long.parseLong(text)) : Instant.parse(text);
        } catch (DateTimeException e) {
            throw new TypeConversionException("'" + text + "' is not a time, such as 2024-01-02T14:30:00Z");
        }
    }
}
