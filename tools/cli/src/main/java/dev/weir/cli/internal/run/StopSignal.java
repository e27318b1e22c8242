package dev.weir.cli.internal.run;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and Ctrl-C into a clean stop. That is the proper end of an endless input, with status 0; any other run
 * was cut short, and exits as the signal would have it, so that a script does not go on with half a result.
 */
public final class StopSignal implements AutoCloseable {
    /** A sink can block for ever. To give up on it is as safe as a crash. */
    private static final long PATIENCE_SECONDS = 30;

    private static final int GAVE_UP = 1;
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private final Thread hook;
    private volatile boolean received;

    public StopSignal(Input input) {
        hook = new Thread(() -> stop(input), "weir-stop");
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException alreadySignalled) {
            received = true;
            input.stop();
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

    private void stop(Input input) {
        received = true;
        input.stop();
        int status = STATUS.completeOnTimeout(GAVE_UP, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (status != 0 || input.isEndless()) {
            Runtime.getRuntime().halt(status);
        }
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
