package dev.weir.internal.replication;

import java.security.SecureRandom;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * What either side takes from its machine, so that a simulation can replace it.
 *
 * @param nanoTime a clock that never goes back
 * @param background runs the work on whole snapshots, which would hold up the records
 */
public record LinkEnvironment(LongSupplier nanoTime, RandomGenerator random, Executor background) {
    public static LinkEnvironment real() {
        return new LinkEnvironment(System::nanoTime, new SecureRandom(), task -> {
            Thread thread = new Thread(task, "weir-shipping");
            thread.setDaemon(true);
            thread.start();
        });
    }
}
