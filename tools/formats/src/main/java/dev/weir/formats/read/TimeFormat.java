package dev.weir.formats.read;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the user said of times: an epoch's unit in nanoseconds (else 0), or a pattern, or nothing. */
record TimeFormat(String text, long unitNanos, @Nullable DateTimeFormatter pattern) {
    static final TimeFormat DETECTED = new TimeFormat("", 0, null);

    /** Days since 1899-12-30, as spreadsheets count them. */
    static final TimeFormat EXCEL = new TimeFormat("excel", 0, null);

    boolean isExcel() {
        return text.equals(EXCEL.text);
    }

    static TimeFormat of(String text) {
        return switch (text) {
            case "s" -> new TimeFormat(text, 1_000_000_000, null);
            case "ms" -> new TimeFormat(text, 1_000_000, null);
            case "us" -> new TimeFormat(text, 1_000, null);
            case "ns" -> new TimeFormat(text, 1, null);
            case "excel" -> EXCEL;
            default -> new TimeFormat(text, 0, compile(text));
        };
    }

    static DateTimeFormatter compile(String pattern) {
        String advice =
                "the time format is s, ms, us, ns, excel or a pattern such as 'dd/MM/yyyy HH:mm:ss', not '" + pattern;
        if (pattern.isBlank() || pattern.contains("%Y") || pattern.contains("%H")) {
            throw new IllegalArgumentException(advice + "'");
        }
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(advice + "': " + e.getMessage(), e);
        }
    }
}
