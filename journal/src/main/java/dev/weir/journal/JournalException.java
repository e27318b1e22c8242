package dev.weir.journal;

/** A state directory cannot be used. The message names the cause, the place and the way out. */
public final class JournalException extends RuntimeException {
    public JournalException(String message) {
        super(message);
    }

    public JournalException(String message, Throwable cause) {
        super(message, cause);
    }
}
