package dev.weir.internal.runtime;

import org.jspecify.annotations.Nullable;

/** How the engine speaks to the program that it lives in. */
public interface Host {
    /** An exception of the API's own type. */
    RuntimeException error(String message, @Nullable Throwable cause);

    /** The running engine has stopped, with an exception from {@link #error}. */
    void onFailure(RuntimeException failure);

    void warn(String message);

    /** Names what a failure stops, for a message. */
    String whatStops();
}
