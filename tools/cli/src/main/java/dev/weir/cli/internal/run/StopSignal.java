package dev.weir.cli.internal.run;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns SIGTERM and Ctrl-C into a clean stop. That is the proper end of an endless input, with status 0; any other run
 * was cut short, and exits as the signal would have it, so that a script does not go on with half a result.
 *
 * <p>One record can give rows for hours, and a sink can block for ever, so the wait has an end. To give up is as safe
 * as a crash, and the process then also exits as the signal would have it.
 */
public final class StopSignal implements AutoCloseable {
    private static final Duration WAIT_FOR_ROWS = Duration.ofSeconds(3);
    private static final Duration WAIT_FOR_CLOSE = Duration.ofSeconds(27);
    /** Limits the wait for the last message, since standard error can be a pipe that nobody reads. */
    private static final Duration WAIT_FOR_LAST_WORDS = Duration.ofSeconds(1);

    private static final CompletableFuture<@Nullable Integer> STATUS = new CompletableFuture<>();

    private final Runnable stopWork;
    private final BooleanSupplier isEndless;
    private final BooleanSupplier isClosing;
    private final Runnable onGivingUp;
    private final Thread hook = new Thread(this::stop, "weir-stop");
    private volatile boolean received;

    /** For a command that gives no rows while it runs. */
    public StopSignal(CommandInputs input) {
        this(input, () -> true, () -> {});
    }

    /** For a command that has no input, and no end but a signal. */
    StopSignal(Runnable stopWork) {
        this(stopWork, () -> true, () -> true, () -> {});
    }

    /** @param isClosing whether all that is left is a last commit or snapshot, which is worth a longer wait */
    StopSignal(CommandInputs input, BooleanSupplier isClosing, Runnable onGivingUp) {
        this(input::stop, input::isEndless, isClosing, onGivingUp);
    }

    private StopSignal(Runnable stopWork, BooleanSupplier isEndless, BooleanSupplier isClosing, Runnable onGivingUp) {
        this.stopWork = stopWork;
        this.isEndless = isEndless;
        this.isClosing = isClosing;
        this.onGivingUp = onGivingUp;
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException alreadySignalled) {
            received = true;
            stopWork.run();
        }
    }

    /** Ends the process, once the command has said all that it has to say. */
    public static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }

    boolean wasReceived() {
        return received;
    }

    private void stop() {
        received = true;
        stopWork.run();
        Integer status = await(STATUS, WAIT_FOR_ROWS);
        if (status == null && isClosing.getAsBoolean()) {
            status = await(STATUS, WAIT_FOR_CLOSE);
        }
        if (status == null) {
            await(CompletableFuture.runAsync(onGivingUp), WAIT_FOR_LAST_WORDS);
        } else if (status != 0 || isEndless.getAsBoolean()) {
            Runtime.getRuntime().halt(status);
        }
    }

    /** Returns null if the time runs out. */
    private static <T extends @Nullable Object> @Nullable T await(CompletableFuture<T> result, Duration limit) {
        return result.copy()
                .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException signalled) {
            received = true;
        }
    }
}
