package dev.weir.journal;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Runs work that uses a {@code FileChannel} on a thread that nobody can interrupt. An interrupt closes the channel that
 * its thread is using, and clearing the flag first is no help against one that comes a moment later.
 */
final class Uninterrupted {
    /** Work on files. */
    interface Work<T> {
        T run() throws IOException;
    }

    private Uninterrupted() {}

    /** Waits for the work whatever happens. An interrupt is kept for the caller. */
    static <T> T call(Work<T> work) throws IOException {
        FutureTask<T> task = new FutureTask<>(work::run);
        Thread thread = new Thread(task, "weir-files");
        thread.setDaemon(true);
        thread.start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            } else if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            } else if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw new IOException(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
