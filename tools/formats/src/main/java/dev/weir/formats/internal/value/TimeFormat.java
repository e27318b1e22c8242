package dev.weir.formats.internal.value;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the user said of times: an epoch's unit in nanoseconds (else 0), or a pattern, or nothing. */
public record TimeFormat(
        String text, long unitNanos, @Nullable TimePattern pattern) {
    public static final TimeFormat DETECTED = new TimeFormat("", 0, null);

    /** Days since 1899-12-30, as spreadsheets count them. */
    private static final String EXCEL = "excel";

    private static final Map<String, Long> UNITS =
            Map.of("s", 1_000_000_000L, "ms", 1_000_000L, "us", 1_000L, "ns", 1L, EXCEL, 0L);

    boolean isExcel() {
        return text.equals(EXCEL);
    }

    public static TimeFormat of(String text) {
        Long unit = UNITS.get(text);
        return unit != null ? new TimeFormat(text, unit, null) : new TimeFormat(text, 0, new TimePattern(text));
    }
}
