package dev.weir.journal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Where a state directory keeps what, and the messages that point into it. */
record Layout(Path root, Path journal, Path snapshots) {
    /** The version of the head, the records and the snapshots. */
    static final int FORMAT = 1;

    /** Chronicle names a file after a time. Segment n is the n-th roll cycle since 1970, whatever the clock says. */
    static final long SECONDS_PER_SEGMENT = 300;

    private static final DateTimeFormatter SEGMENT_NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmm'V.cq4'", Locale.ROOT);

    static Layout of(Path root) {
        return new Layout(root, root.resolve("journal"), root.resolve("snapshots"));
    }

    Path head() {
        return journal.resolve("head");
    }

    Path segment(int number) {
        var time = LocalDateTime.ofEpochSecond(number * SECONDS_PER_SEGMENT, 0, ZoneOffset.UTC);
        return journal.resolve(SEGMENT_NAME.format(time));
    }

    /** The numbers of the segments among these file names, in order. */
    static List<Integer> segmentNumbers(List<String> names) {
        return names.stream()
                .map(Layout::segmentNumber)
                .filter(number -> number >= 0)
                .sorted()
                .toList();
    }

    private static int segmentNumber(String name) {
        try {
            return (int) (LocalDateTime.parse(name, SEGMENT_NAME).toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_SEGMENT);
        } catch (DateTimeException notASegment) {
            return -1;
        }
    }

    JournalException damage(Path file, long position, String what) {
        return new JournalException("The journal is damaged: " + file + " at byte " + position + ": " + what
                + ". Restore the file, or keep the sound part with: weir salvage " + root + " NEW_DIR");
    }

    JournalException diskFull(long freeBytes, long neededBytes) {
        return new JournalException("The disk of " + root + " is full: " + freeBytes + " bytes are free and "
                + neededBytes + " are needed. Free some space and start again; what was written is safe.");
    }

    JournalException readOnly() {
        return new JournalException(root + " is not open for writing");
    }

    static JournalException newerFormat(Path file, int format) {
        return new JournalException(file + " has a newer format (" + format + ") than this Weir reads (" + FORMAT
                + "). Use the Weir that wrote it, or a later one.");
    }

    /** An {@link InternalError} is how the JVM reports a mapped page that the disk cannot supply. */
    static JournalException failure(String action, Path place, Throwable cause) {
        String reason = cause instanceof InternalError
                ? "the disk is full or failing, or a file was cut while in use"
                : cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        return new JournalException("Cannot " + action + " " + place + ": " + reason, cause);
    }
}
