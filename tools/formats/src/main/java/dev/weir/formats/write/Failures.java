package dev.weir.formats.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** Words for what can go wrong with an output. */
final class Failures {
    /** What to do about a file that something else has changed, if no journal stands behind it. */
    static final String RUN_AGAIN = "Keep other programs from changing it, and run again.";

    /** The same, for a file that is written exactly once. */
    static final String WRITE_AGAIN =
            "Put the original back, or move this file away to have it written again from the journal."
                    + " After retention, add --output-from oldest to get the rows that are left.";

    private Failures() {}

    static IOException writing(Object output, IOException cause) {
        if (isBrokenPipe(cause)) {
            return new BrokenPipeException(cause);
        }
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "its directory does not exist; create it first";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied; allow it, or write elsewhere";
        } else {
            String message = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
            reason = Objects.requireNonNullElse(message, cause.toString());
        }
        return new IOException("cannot write " + output + ": " + reason, cause);
    }

    static IOException changed(Path file, String how) {
        return new IOException(file + " " + how + ", so it cannot be continued.\n" + WRITE_AGAIN);
    }

    /** Java reports EPIPE only by a message in the user's language, so this breaks a pipe and compares the messages. */
    private static boolean isBrokenPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                pipe.source().close();
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }
}
