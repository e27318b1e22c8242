package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The value of an option that takes a duration or a size. */
record Extent(@Nullable Duration duration, long bytes) {
    static Extent parse(String option, String text) {
        // 500M could be minutes or megabytes, and the wrong guess could delete a journal.
        if (text.endsWith("M")) {
            throw Failure.wrongUse(option + " " + text + " is ambiguous: write MB for megabytes, or m for minutes");
        }
        return text.toLowerCase(Locale.ROOT).matches(".*([\\d ][kgt]|b)")
                ? new Extent(null, Parsers.size(option, text))
                : new Extent(Parsers.duration(option + " takes a size such as 10GB, or a duration", text), 0);
    }

    <T> T choose(Function<Duration, T> ofDuration, LongFunction<T> ofBytes) {
        return duration != null ? ofDuration.apply(duration) : ofBytes.apply(bytes);
    }
}
