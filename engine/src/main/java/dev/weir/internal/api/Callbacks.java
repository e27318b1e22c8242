package dev.weir.internal.api;

import dev.weir.WeirException;
import dev.weir.internal.runtime.Host;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The user's handlers for failures and warnings. */
record Callbacks(Consumer<WeirException> failures, Consumer<String> warnings, String whatStops) implements Host {
    static final Callbacks LOGGING = new Callbacks(
            failure -> logger().log(Level.ERROR, "Weir has stopped", failure),
            warning -> logger().log(Level.WARNING, warning));

    Callbacks(Consumer<WeirException> failures, Consumer<String> warnings) {
        this(failures, warnings, "the engine");
    }

    private static System.Logger logger() {
        return System.getLogger("dev.weir");
    }

    @Override
    public RuntimeException error(String message, @Nullable Throwable cause) {
        return cause == null ? new WeirException(message) : new WeirException(message, cause);
    }

    @Override
    public void onFailure(RuntimeException failure) {
        try {
            failures.accept((WeirException) failure);
        } catch (Throwable e) {
            if (!e.equals(failure)) {
                failure.addSuppressed(e);
            }
        }
    }

    @Override
    public void warn(String message) {
        warnings.accept(message);
    }
}
