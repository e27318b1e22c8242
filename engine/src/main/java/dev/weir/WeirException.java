package dev.weir;

/** The engine could not start, or has stopped. The message names the cause and the way out. */
public final class WeirException extends RuntimeException {
    public WeirException(String message) {
        super(message);
    }

    public WeirException(String message, Throwable cause) {
        super(message, cause);
    }
}
