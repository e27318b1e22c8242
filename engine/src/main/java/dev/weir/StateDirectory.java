package dev.weir;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Looks into a state directory without changing it, even while an engine runs on it. */
@SuppressWarnings("DoNotCallSuggester")
public final class StateDirectory {
    private StateDirectory() {}

    /** Whether an engine has ever started on this directory. */
    public static boolean exists(Path directory) {
        throw new UnsupportedOperationException();
    }

    /** What was given to {@link Weir.Builder#property}. */
    public static Map<String, String> properties(Path directory) {
        throw new UnsupportedOperationException();
    }

    /** The schema, options, queries, journal, snapshots and sources, in words. */
    public static String describe(Path directory) {
        throw new UnsupportedOperationException();
    }

    /** Checks every checksum, and returns the problems. */
    public static List<String> verify(Path directory) {
        throw new UnsupportedOperationException();
    }

    /** Prints the journal: a line for each record, and one for each of its events. */
    public static void dump(Path directory, Appendable out) {
        throw new UnsupportedOperationException();
    }

    /** Copies all that precedes the first damage into a new directory, and returns the last record that it kept. */
    public static long salvage(Path from, Path to) {
        throw new UnsupportedOperationException();
    }
}
