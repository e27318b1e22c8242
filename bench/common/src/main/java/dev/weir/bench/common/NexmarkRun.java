package dev.weir.bench.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Times one query on one engine, from its first event to its last row, after a warm-up of a third of the events. */
public final class NexmarkRun {
    /** Nexmark's default. Five million events then cover eight minutes. */
    public static final int EVENTS_PER_SECOND = 10_000;

    private static final AtomicLong BEGAN = new AtomicLong();
    private static final AtomicLong ENDED = new AtomicLong();
    private static final AtomicLong ROWS = new AtomicLong();
    private static final AtomicLong SUM = new AtomicLong();

    /** Feeds so many events, and returns after the last row. */
    public interface Job {
        void run(String query, long events) throws Exception;
    }

    private NexmarkRun() {}

    /** The arguments are the query's name and the number of events. */
    public static void measure(String[] args, Job job) throws Exception {
        long events = Long.parseLong(args[1]);
        for (long count : new long[] {events / 3, events}) {
            BEGAN.set(Long.MAX_VALUE);
            ENDED.set(Long.MIN_VALUE);
            ROWS.set(0);
            SUM.set(0);
            job.run(args[0], count);
        }
        System.out.printf(
                Locale.ROOT,
                "events_per_s=%.0f digest=%d/%d%n",
                events * 1e9 / (ENDED.get() - BEGAN.get()),
                ROWS.get(),
                SUM.get());
    }

    public static void onSourceStart() {
        BEGAN.accumulateAndGet(System.nanoTime(), Math::min);
    }

    /** Takes the count of a sink's rows, and the sum of their first column. */
    public static void onSinkEnd(long rows, long sum) {
        ROWS.addAndGet(rows);
        SUM.addAndGet(sum);
        ENDED.accumulateAndGet(System.nanoTime(), Math::max);
    }

    /** The queries in an engine's dialect, by name. Its file holds only those that it cannot take in Weir's. */
    public static Map<String, String> queries(String engine) {
        Map<String, String> queries = new LinkedHashMap<>();
        for (String file : List.of("weir", engine)) {
            try (InputStream in =
                    Objects.requireNonNull(NexmarkRun.class.getResourceAsStream("/nexmark/" + file + ".sql"))) {
                Pattern.compile("(?ms)^-- (q\\d+)[^\\n]*\\n(.*?);$")
                        .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                        .results()
                        .forEach(found -> queries.put(found.group(1), found.group(2)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return queries;
    }
}
