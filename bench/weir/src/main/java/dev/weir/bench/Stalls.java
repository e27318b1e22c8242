package dev.weir.bench;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * What snapshots, growth and a slow neighbour do to the tail. It commits 50,000 single events a second, each of which gives a row,
 * and times each row from when its event was due. The arguments are SECONDS and any scenes; by default all, the control first.
 */
public final class Stalls {
    private static final long SECOND = 1_000_000_000L;
    private static final long PERIOD_NANOS = 20_000;
    private static final long WARM_UP_EVENTS = 5 * SECOND / PERIOD_NANOS;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private enum Scene {
        /** Few keys and no snapshot, so the tail is the machine's own. */
        CONTROL(1000),
        /** A snapshot every two seconds. */
        SNAPSHOTS(1_000_000),
        /** Every key is new, so the tables outgrow a million. */
        GROWTH(800_000),
        /** Beside a query whose sink sleeps for a fifth of each second. */
        SLOW_SINK(1000);

        private final int keys;

        Scene(int keys) {
            this.keys = keys;
        }
    }

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger key = fields.integer("key");
    private final Expr.OfInteger due = fields.integer("due");
    private final Expr.OfInteger lastDue = Aggregates.last(due);
    private final Query perKey = Query.groupBy(key).triggerEveryEvent().select(Aggregates.count(), lastDue);
    private final Histogram waits = new Histogram(60 * SECOND, 3);

    /** The CPU time of the query's thread from one row to the next. */
    private final Histogram steps = new Histogram(60 * SECOND, 3);

    private long cpuAtLastRow;

    private Stalls() {}

    public static void main(String[] args) throws IOException {
        long events = Long.parseLong(args[0]) * SECOND / PERIOD_NANOS;
        List<Scene> scenes = Stream.of(args)
                .skip(1)
                .map(name -> Scene.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .toList();
        for (Scene scene : scenes.isEmpty() ? List.of(Scene.values()) : scenes) {
            new Stalls().run(scene, events);
        }
    }

    private void run(Scene scene, long events) throws IOException {
        try (Scratch directory = new Scratch();
                Weir weir = start(scene, directory.path)) {
            Source feed = weir.source(Job.SOURCE);
            for (long i = 0; i < scene.keys; i++) {
                feed.event(i).set(key, i).set(due, 0).add();
            }
            feed.commit();
            weir.drain();
            long began = System.nanoTime();
            for (long i = 0; i < WARM_UP_EVENTS + events; i++) {
                boolean measured = i >= WARM_UP_EVENTS;
                long chosen = scene == Scene.GROWTH && measured ? scene.keys + i : i * 7919 % scene.keys;
                send(feed, scene.keys + i, chosen, began + i * PERIOD_NANOS, measured);
            }
        }
        if (waits.getTotalCount() != events) {
            throw new IllegalStateException(waits.getTotalCount() + " rows for " + events + " events");
        }
        System.out.printf(
                Locale.ROOT,
                "scene=%s p50_us=%.1f p99_us=%.0f p99.9_us=%.0f max_us=%.0f longest_step_cpu_us=%.0f%n",
                scene.name().toLowerCase(Locale.ROOT),
                waits.getValueAtPercentile(50) / 1e3,
                waits.getValueAtPercentile(99) / 1e3,
                waits.getValueAtPercentile(99.9) / 1e3,
                waits.getMaxValue() / 1e3,
                steps.getMaxValue() / 1e3);
    }

    private Weir start(Scene scene, Path directory) {
        Weir.Builder builder = Weir.builder(fields.build())
                .journal(directory)
                .snapshotEvery(scene == Scene.SNAPSHOTS ? Duration.ofSeconds(2) : Duration.ofHours(1))
                .source(Job.SOURCE)
                .query("timed", perKey, this::time);
        if (scene == Scene.SLOW_SINK) {
            builder.query("slow", perKey, row -> {
                if (row.number() % (SECOND / PERIOD_NANOS) == 0) {
                    Thread.sleep(200);
                }
            });
        }
        return builder.start();
    }

    private void send(Source feed, long time, long chosen, long at, boolean measured) {
        while (System.nanoTime() < at) {
            Thread.onSpinWait();
        }
        feed.event(time).set(key, chosen).set(due, measured ? at : 0).add();
        feed.commit();
    }

    private void time(Row row) {
        long now = System.nanoTime();
        long cpu = THREADS.getCurrentThreadCpuTime();
        if (row.get(lastDue) != 0) {
            waits.recordValue(now - row.get(lastDue));
            steps.recordValue(cpu - cpuAtLastRow);
        }
        cpuAtLastRow = cpu;
    }
}
