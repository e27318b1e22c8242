package dev.weir.internal.failure;

import org.jspecify.annotations.Nullable;

/** Why the engine cannot start or go on, in words that are fit for its user. */
public final class Refusal extends RuntimeException {
    public Refusal(String message) {
        this(message, null);
    }

    public Refusal(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
