package dev.weir.bench;

import dev.weir.Metrics;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.common.Workload;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Runs W5 with windows long enough to hold nearly all of its million keys, dies without closing, and times a new JVM
 * from its launch until it has recovered. The argument is EVENTS.
 */
public final class Recovery {
    private static final Job JOB = new NumberJob(Workload.W5);
    private static final long ONE_WINDOW_MS = 10_000_000;
    private static final int KILLED = 9;

    private Recovery() {}

    public static void main(String[] args) throws Exception {
        if (args.length == 1) {
            try (Scratch directory = new Scratch()) {
                fork(KILLED, "write", args[0], directory.path.toString());
                fork(0, "recover", args[0], directory.path.toString());
            }
        } else if (args[0].equals("write")) {
            write(Long.parseLong(args[1]), Path.of(args[2]));
        } else {
            recover(Path.of(args[2]));
        }
    }

    private static Weir start(Path directory) {
        return JOB.builder()
                .query("q", new NumberJob(Workload.W5, ONE_WINDOW_MS, ONE_WINDOW_MS).query(), row -> {})
                .journal(directory)
                .start();
    }

    private static void write(long events, Path directory) {
        Weir weir = start(directory);
        Source source = weir.source(Job.SOURCE);
        JOB.feed(source, 0, events);
        source.commit();
        weir.drain();
        Metrics.OfQuery query = weir.metrics().queries().get(0);
        System.out.printf(Locale.ROOT, "state_b_per_key=%.0f ", (double) query.stateBytes() / query.keys());
        System.out.flush();
        Runtime.getRuntime().halt(KILLED);
    }

    private static void recover(Path directory) {
        try (Weir weir = start(directory)) {
            long millis = ManagementFactory.getRuntimeMXBean().getUptime();
            Metrics metrics = weir.metrics();
            Metrics.OfQuery query = metrics.queries().get(0);
            System.out.printf(
                    Locale.ROOT,
                    "events=%d journal_mb=%d keys=%d recovery_s=%.2f%n",
                    query.events(),
                    metrics.journalBytes() >> 20,
                    query.keys(),
                    millis / 1e3);
        }
    }

    private static void fork(int expectedStatus, String... args) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Recovery.class.getName()));
        command.addAll(List.of(args));
        int status = new ProcessBuilder(command).inheritIO().start().waitFor();
        if (status != expectedStatus) {
            throw new IllegalStateException(args[0] + " ended with status " + status);
        }
    }
}
