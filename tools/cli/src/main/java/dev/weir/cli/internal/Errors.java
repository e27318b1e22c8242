package dev.weir.cli.internal;

import dev.weir.WeirException;
import dev.weir.formats.read.InputException;
import dev.weir.sql.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Optional;

/** Turns whatever ended a command into a few plain lines and an exit status. */
public final class Errors {
    private Errors() {}

    public static int report(Throwable thrown, Console console, boolean verbose) {
        if (isClosedPipe(thrown)) {
            return 0;
        }
        Optional<Failure> failure = cause(thrown, Failure.class);
        String message = describe(failure.isPresent() ? failure.get() : thrown);
        console.error(SystemLimits.nativeCode(message).orElseGet(() -> SystemLimits.withRemedy(message)));
        if (verbose) {
            console.stackTrace(thrown);
        }
        return failure.map(Failure::status).orElse(thrown instanceof SqlException ? Failure.WRONG_USE : Failure.FAILED);
    }

    /** Whether the reader of the output has seen enough, which is no error. */
    public static boolean isClosedPipe(Throwable thrown) {
        return cause(thrown, StandardOutput.ReaderLeft.class).isPresent();
    }

    /** The cause in words, without the exception's name unless it is a bug. */
    public static String describe(Throwable thrown) {
        if (cause(thrown, OutOfMemoryError.class).isPresent()) {
            return "out of memory: the heap is "
                    + Words.bytes(Runtime.getRuntime().maxMemory())
                    + ". Give Java more, as in JAVA_OPTS=-Xmx8g, or group by fewer keys. If there are thousands of"
                    + " inputs, name their directory, whose files are read one at a time.";
        }
        if (thrown instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
            return describe(unchecked.getCause());
        }
        // The engine wraps a sink's IOException in a message about the query. The inner message already names the file,
        // so show only that.
        if (thrown instanceof WeirException
                && thrown.getCause() instanceof IOException output
                && String.valueOf(thrown.getMessage()).endsWith(" failed: " + output.getMessage())) {
            return describe(cause(output, StandardOutput.WriteFailed.class)
                    .map(IOException.class::cast)
                    .orElse(output));
        }
        if (thrown instanceof NoSuchFileException missing && missing.getReason() == null) {
            return missing.getFile() + ": no such file or directory";
        }
        if (thrown instanceof AccessDeniedException denied && denied.getReason() == null) {
            return denied.getFile() + ": permission denied";
        }
        if (thrown instanceof NotDirectoryException file) {
            return file.getFile() + ": not a directory";
        }
        boolean expected = thrown instanceof Failure
                || thrown instanceof WeirException
                || thrown instanceof IOException
                || thrown instanceof InputException
                || thrown instanceof SqlException;
        String message = thrown.getMessage();
        return expected && message != null ? message : "internal error: " + thrown + "\n--verbose shows where.";
    }

    private static <T> Optional<T> cause(Throwable thrown, Class<T> kind) {
        for (Throwable link = thrown; link != null; link = link.getCause()) {
            if (kind.isInstance(link)) {
                return Optional.of(kind.cast(link));
            }
        }
        return Optional.empty();
    }
}
