package dev.weir.cli.internal;

import org.jspecify.annotations.Nullable;

/** Ends a command with an exit status, and a message that names the cause, the place and the way out. */
public final class Failure extends RuntimeException {
    /** Bad, ambiguous or missing input, or a failure while running. */
    public static final int FAILED = 1;

    /** A wrong option or query. */
    public static final int WRONG_USE = 2;

    private final int status;

    private Failure(int status, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    public static Failure of(String message) {
        return new Failure(FAILED, message, null);
    }

    public static Failure of(String message, Throwable cause) {
        return new Failure(FAILED, message, cause);
    }

    public static Failure wrongUse(String message) {
        return new Failure(WRONG_USE, message, null);
    }

    /** A library has refused an option or a query, in words meant for the user. */
    public static Failure wrongUse(RuntimeException refusal) {
        return new Failure(WRONG_USE, refusal.getMessage(), refusal);
    }

    public int status() {
        return status;
    }
}
