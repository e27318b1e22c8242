package dev.weir.connector.internal;

import dev.weir.WeirException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Repeats a call while its server is away, with a growing pause, and says so. */
public final class Retry {
    /** How long a server that has not answered yet is waited for. Its address may be mistyped. */
    public static final Duration START_TIMEOUT = Duration.ofSeconds(20);

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5_000;
    private static final long REMINDER_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final String server;
    private final Secrets secrets;
    private final Predicate<Throwable> isPassing;
    private final Consumer<String> onWarning;

    /** @param isPassing whether an exception, or a cause of one, can go away without the user's help */
    public Retry(String server, Secrets secrets, Predicate<Throwable> isPassing, Consumer<String> onWarning) {
        this.server = server;
        this.secrets = secrets;
        this.isPassing = isPassing;
        this.onWarning = onWarning;
    }

    public static void log(String warning) {
        System.getLogger("dev.weir.connector").log(System.Logger.Level.WARNING, warning);
    }

    /** Gives up after {@link #START_TIMEOUT}. It is for the first contact, when the address may be wrong. */
    public <T> T briefly(Callable<T> call) {
        return repeat(call, START_TIMEOUT.toNanos());
    }

    /** Ends only with success, a failure that will not pass, or an interrupt, whose flag it leaves set. */
    public <T> T forEver(Callable<T> call) {
        return repeat(call, Long.MAX_VALUE);
    }

    /** Runs a step of closing down. Its failure loses no data, so it is only a warning. */
    void orWarn(AutoCloseable tidying) {
        try {
            tidying.close();
        } catch (Exception e) {
            onWarning.accept("could not take leave of " + server + ": " + secrets.explain(e));
        }
    }

    private <T> T repeat(Callable<T> call, long timeoutNanos) {
        long began = System.nanoTime();
        long warnedAt = began;
        long pauseMillis = FIRST_PAUSE_MILLIS;
        for (boolean first = true; ; first = false) {
            try {
                T result = call.call();
                if (!first) {
                    onWarning.accept(server + " is back; catching up");
                }
                return result;
            } catch (Exception e) {
                requirePassing(e);
                long now = System.nanoTime();
                if (now - began > timeoutNanos) {
                    throw secrets.failure("cannot reach " + server + "; check its address, and that it runs", e);
                }
                if (first || now - warnedAt > REMINDER_NANOS) {
                    onWarning.accept(server + " is not available, retrying: " + secrets.explain(e));
                    warnedAt = now;
                }
            }
            pause(pauseMillis);
            pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
        }
    }

    private void requirePassing(Exception e) {
        if (e instanceof WeirException own) {
            throw own;
        }
        if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
        if (Secrets.chain(e).stream().noneMatch(isPassing)) {
            throw secrets.failure(server, e);
        }
    }

    private void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private WeirException interrupted() {
        Thread.currentThread().interrupt();
        return new WeirException("interrupted while waiting for " + server);
    }
}
