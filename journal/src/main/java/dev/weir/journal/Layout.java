package dev.weir.journal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Where a state directory keeps what, and the messages that point into it. */
record Layout(Path root, Path journal, Path snapshots) {
    /** The version of the head, the records and the snapshots. */
    static final int FORMAT = 2;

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
            long seconds = LocalDateTime.parse(name, SEGMENT_NAME).toEpochSecond(ZoneOffset.UTC);
            return seconds % SECONDS_PER_SEGMENT == 0 ? (int) (seconds / SECONDS_PER_SEGMENT) : -1;
        } catch (DateTimeException notASegment) {
            return -1;
        }
    }

    /** Chronicle takes every name with a segment's ending for a segment, and fails on one that is not. */
    Optional<String> strayFile(List<String> names) {
        return names.stream()
                .filter(name -> name.endsWith(".cq4") && segmentNumber(name) < 0)
                .sorted()
                .findFirst()
                .map(name -> journal.resolve(name)
                        + " is not a file of the journal, but is named like one. Move it out of " + journal + ".");
    }

    JournalException damage(Path file, long position, String what) {
        return new JournalException("The journal is damaged: " + file + " at byte " + position + ": " + what
                + ". Restore the file, or keep the sound part with: weir salvage " + root + " NEW_DIR");
    }

    JournalException diskFull(long freeBytes, long neededBytes) {
        return new JournalException("The disk of " + root + " is full: " + freeBytes + " bytes are free and "
                + neededBytes + " are needed. Free some space and start again; what was written is safe.");
    }

    JournalException closed() {
        return new JournalException("The journal " + journal + " is closed");
    }

    JournalException readOnly() {
        return new JournalException(root + " is not open for writing");
    }

    static IOException takenOver() {
        return new IOException("another writer has taken the directory over, which can happen only once its lock is "
                + "deleted. Stop that one before you start again.");
    }

    static JournalException newerFormat(Path file, int format) {
        return new JournalException(file + " has a newer format (" + format + ") than this Weir reads (" + FORMAT
                + "). Use the Weir that wrote it, or a later one.");
    }

    static JournalException failure(String action, Path place, Throwable cause) {
        return new JournalException("Cannot " + action + " " + place + ": " + reason(cause), cause);
    }

    /** In words, without the name of a class. Chronicle wraps the system's reason in exceptions of its own. */
    private static String reason(Throwable thrown) {
        if (thrown instanceof InternalError) {
            // That is how the JVM reports a mapped page that the disk cannot supply.
            return "the disk is full or failing, or a file was cut while in use";
        } else if (thrown instanceof NoSuchFileException missing) {
            return missing.getFile() + " is missing";
        } else if (thrown instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        } else if (thrown instanceof FileAlreadyExistsException taken) {
            return taken.getFile() + " is in the way";
        } else if (thrown.getCause() != null && !(thrown instanceof IOException)) {
            return reason(thrown.getCause());
        }
        return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
    }
}
