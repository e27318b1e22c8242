package dev.weir.formats.write;

import java.io.IOException;

/** Whoever read the stream has stopped, as {@code head} does. It is among the causes of the engine's failure. */
public final class BrokenPipeException extends IOException {
    BrokenPipeException(IOException cause) {
        super("the reader of the output has closed it", cause);
    }
}
