package dev.weir.cli.internal.run;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs blocking tasks, such as the feeds of several topics, each on a thread of its own. */
final class Workers {
    private final Runnable stopAll;
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

    /** The first failure stops the others. */
    Workers(Runnable stopAll) {
        this.stopAll = stopAll;
    }

    /** The future is complete once they have all returned. */
    CompletableFuture<?> start(List<Runnable> tasks) {
        return CompletableFuture.allOf(tasks.stream()
                .map(task ->
                        CompletableFuture.runAsync(() -> run(task), work -> new Thread(work, "weir-input").start()))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Runs one on this thread. */
    void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            firstFailure.compareAndSet(null, e);
            stopAll.run();
        }
    }

    void throwFirstFailure() {
        if (firstFailure.get() instanceof RuntimeException failure) {
            throw failure;
        }
        if (firstFailure.get() instanceof Error failure) {
            throw failure;
        }
    }
}
