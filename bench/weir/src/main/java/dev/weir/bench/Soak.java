package dev.weir.bench;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Joins and aggregates ever-new keys with retention on, and prints a line a minute on what it holds. The argument is MINUTES. For Linux. */
public final class Soak {
    private static final long EVENTS_PER_MS = 250;
    private static final long EVENTS_PER_KEY = 50;
    private static final long MS_PER_MINUTE = 60_000;
    private static final long RETAINED_BYTES = 256 << 20;

    private Soak() {}

    public static void main(String[] args) throws IOException {
        Schema.Builder fields = Schema.builder();
        Expr.OfText device = fields.text("device");
        Expr.OfInteger value = fields.integer("value");
        Schema.Builder setting = Schema.builder();
        Expr.OfText configured = setting.text("device");
        Expr.OfInteger limit = setting.integer("limit");
        EventStream readings = EventStream.named("readings", fields.build());
        EventStream settings = EventStream.named("settings", setting.build());
        Query query = Query.from(readings)
                .join(Join.asOf(settings, device.equalTo(configured)).tolerance(ofSeconds(5)))
                .groupBy(device)
                .tumbling(ofSeconds(1))
                .select(count(), approxCountDistinct(value), max(limit));
        StringBuilder name = new StringBuilder();
        try (Scratch directory = new Scratch();
                Weir weir = Weir.builder(List.of(readings, settings))
                        .journal(directory.path)
                        .retainBytes(RETAINED_BYTES)
                        .delay(ofMillis(100))
                        .source(Job.SOURCE, readings)
                        .source("settings", settings)
                        .query("q", query, row -> {})
                        .start()) {
            Source source = weir.source(Job.SOURCE);
            Source changes = weir.source("settings");
            long began = System.nanoTime();
            long event = 0;
            for (long ms = 1; ms <= Long.parseLong(args[0]) * MS_PER_MINUTE; ms++) {
                for (; event < ms * EVENTS_PER_MS; event++) {
                    if (event % EVENTS_PER_KEY == 0) {
                        name.setLength(0);
                        name.append("device-").append(event / EVENTS_PER_KEY);
                        changes.event(ms * Job.NANOS_PER_MS)
                                .set(configured, name)
                                .set(limit, event)
                                .add();
                    }
                    source.event(ms * Job.NANOS_PER_MS)
                            .set(device, name)
                            .set(value, event & 0xFFF)
                            .add();
                }
                changes.commit();
                source.commit();
                if (ms % MS_PER_MINUTE == 0) {
                    report((System.nanoTime() - began) / 1e9, weir.metrics());
                }
                LockSupport.parkNanos(began + ms * Job.NANOS_PER_MS - System.nanoTime());
            }
        }
    }

    private static void report(double seconds, Metrics metrics) throws IOException {
        System.gc();
        long heapBytes =
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        try (Stream<Path> handles = Files.list(Path.of("/proc/self/fd"));
                Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            long mappedBytes = mappings.filter(line -> line.contains(".cq4"))
                    .mapToLong(Soak::mappedBytes)
                    .sum();
            System.out.printf(
                    Locale.ROOT,
                    "seconds=%.0f events=%d rows=%d keys=%d heap_mb=%d mapped_mb=%d file_handles=%d journal_mb=%d%n",
                    seconds,
                    metrics.queries().get(0).events(),
                    metrics.queries().get(0).rows(),
                    metrics.queries().get(0).keys(),
                    heapBytes >> 20,
                    mappedBytes >> 20,
                    handles.count(),
                    metrics.journalBytes() >> 20);
        }
    }

    private static long mappedBytes(String mapping) {
        String[] range = mapping.split("[- ]", 3);
        return Long.parseUnsignedLong(range[1], 16) - Long.parseUnsignedLong(range[0], 16);
    }
}
