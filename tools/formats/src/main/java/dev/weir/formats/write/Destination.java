package dev.weir.formats.write;

import java.io.OutputStream;
import java.nio.file.Path;

/** Where one sink's bytes go. Nothing is created, cut or written until a running engine calls that sink. */
@SuppressWarnings("DoNotCallSuggester")
public abstract class Destination {
    Destination() {}

    /**
     * A stream, which is flushed but never closed. In complete mode it gets each table in turn. Do not pass {@code
     * System.out}, which hides failures, but {@code new FileOutputStream(FileDescriptor.out)}.
     *
     * @see BrokenPipeException
     */
    public static Destination stream(OutputStream out) {
        throw new UnsupportedOperationException();
    }

    /** A file that each run writes anew. In complete mode it holds the latest table, and is replaced atomically. */
    public static Destination file(Path file) {
        throw new UnsupportedOperationException();
    }

    /**
     * A file that gets each item exactly once, whatever dies: its sink is an {@link dev.weir.ExactlyOnceSink}. A file
     * that was shortened or replaced since the last commit is refused; a missing one starts again from the first item.
     *
     * @param commitFile a small file of this sink's own, inside the state directory
     * @param force whether each commit is forced to disk, to survive a power cut
     */
    public static Destination exactlyOnce(Path file, Path commitFile, boolean force) {
        throw new UnsupportedOperationException();
    }
}
