package dev.weir.formats.write;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Says when a series of files moves on to its next file, and how they are named. Make one with {@link #at} or
 * {@link #every}, and pass it to {@link Destination#rolling}.
 *
 * @param pattern a path whose last part holds {@value #TIME}, which stands for when the file began, in UTC
 * @param bytes a file takes no further item once it is this long
 * @param interval a file takes no further item once the wall clock has passed a multiple of this
 */
public record Rolling(Path pattern, long bytes, Duration interval) {
    public static final String TIME = "{time}";
    private static final Duration NEVER = Duration.ofMillis(Long.MAX_VALUE);
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH-mm-ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public Rolling {
        if (!String.valueOf(pattern.getFileName()).contains(TIME)
                || String.valueOf(pattern.getParent()).contains(TIME)) {
            throw new IllegalArgumentException("a file that rolls has " + TIME
                    + " in its own name, and not in its directory's, as in rows-" + TIME + ".csv");
        }
        if (bytes <= 0 || interval.toMillis() <= 0) {
            throw new IllegalArgumentException("a file rolls at a size above 0, or after a millisecond or more");
        }
    }

    /** Starts a new file once the current one has this many bytes. */
    public static Rolling at(long bytes, Path pattern) {
        return new Rolling(pattern, bytes, NEVER);
    }

    /** Starts a new file with the first item after each multiple of the interval, counted from the epoch. */
    public static Rolling every(Duration interval, Path pattern) {
        return new Rolling(pattern, Long.MAX_VALUE, interval);
    }

    Path file(long beganMillis) {
        return pattern.resolveSibling(
                String.valueOf(pattern.getFileName()).replace(TIME, NAME.format(Instant.ofEpochMilli(beganMillis))));
    }

    long endOf(long beganMillis) {
        return (beganMillis / interval.toMillis() + 1) * interval.toMillis();
    }
}
