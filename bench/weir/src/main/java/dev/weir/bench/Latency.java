package dev.weir.bench;

import dev.weir.Weir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;

/**
 * Latency at a fixed rate, with a commit for each event. It is counted from when an event was due, not from when it was
 * sent, so a stall counts against every event that it holds up. The arguments are RATE, SECONDS and optionally a file for the plot.
 */
public final class Latency {
    private static final long SECOND = 1_000_000_000L;
    private static final long WARM_UP_NANOS = 5 * SECOND;
    /** In a pair of histograms, the one after the warm-up's. */
    private static final int MEASURED = 1;

    private final Histogram[] call = histograms();
    private final Histogram[] row = histograms();
    private volatile long measuredFrom;

    private Latency() {}

    public static void main(String[] args) throws Exception {
        long rate = Long.parseLong(args[0]);
        long events = rate * Long.parseLong(args[1]);
        Map<String, Histogram> curves = new LinkedHashMap<>();
        for (String name : List.of("inline", "spin", "back_off", "block", "chronicle-to-disruptor", "empty")) {
            Latency measured = new Latency();
            measured.run(name, SECOND / rate, events);
            System.out.println("path=" + name + " rate=" + rate + percentiles("call", measured.call[MEASURED])
                    + percentiles("row", measured.row[MEASURED]));
            curves.put(name, measured.row[MEASURED]);
        }
        if (args.length > 2) {
            Files.writeString(
                    Path.of(args[2]), PercentilePlot.svg("From event to row, at " + rate + " events a second", curves));
        }
    }

    private void run(String name, long intervalNanos, long events) throws Exception {
        long origin = System.nanoTime();
        LongConsumer arrived = due -> record(row, origin, due);
        try (Scratch directory = new Scratch()) {
            Hop hop = switch (name) {
                case "empty" -> Hop.empty(intervalNanos, arrived);
                case "chronicle-to-disruptor" -> Hop.chronicleToDisruptor(directory.path, arrived);
                default ->
                    Hop.weir(
                            Weir.Waiting.valueOf(name.toUpperCase(Locale.ROOT)),
                            directory.path,
                            intervalNanos,
                            arrived);
            };
            try (AutoCloseable stop = hop.stop()) {
                long first = (System.nanoTime() - origin + SECOND / 10) / intervalNanos;
                measuredFrom = first * intervalNanos + WARM_UP_NANOS;
                for (long tick = first; tick < first + WARM_UP_NANOS / intervalNanos + events; tick++) {
                    send(hop, origin, tick * intervalNanos);
                }
            }
        }
    }

    private void send(Hop hop, long origin, long due) {
        while (System.nanoTime() - origin < due) {
            Thread.onSpinWait();
        }
        hop.send().accept(due);
        record(call, origin, due);
    }

    /** The warm-up runs the same code into another histogram, so that its end makes the JIT compile nothing anew. */
    private void record(Histogram[] warmUpThenMeasured, long origin, long due) {
        warmUpThenMeasured[(int) ((measuredFrom - 1 - due) >>> 63)].recordValue(System.nanoTime() - origin - due);
    }

    private static Histogram[] histograms() {
        return new Histogram[] {new Histogram(60 * SECOND, 3), new Histogram(60 * SECOND, 3)};
    }

    private static String percentiles(String name, Histogram nanos) {
        return String.format(
                Locale.ROOT,
                " %1$s_p50_us=%2$.2f %1$s_p99_us=%3$.1f %1$s_p99.9_us=%4$.0f %1$s_max_us=%5$.0f",
                name,
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getValueAtPercentile(99.9) / 1e3,
                nanos.getMaxValue() / 1e3);
    }
}
