package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.util.Locale;

/** Feeds a workload through the API, the journal and the ring. The arguments are WORKLOAD[-VARIANT] and EVENTS. */
public final class Throughput {
    private enum Variant {
        PLAIN,
        /** Text keys and decimal candles. */
        CANDLES,
        /** Text keys, and nothing else changed. */
        TEXT,
        /** Behind a WHERE that is always true. */
        WHERE,
        /** Whole columns at once. */
        COLUMNS,
        /** A commit after every event. */
        COMMIT,
        /** The control for COMMIT: no Weir at all. */
        CHRONICLE,
        POWER,
        NO_JOURNAL,
        /** The same query four times; the digest is the first's. */
        FOUR_QUERIES,
        REPLAY,
        OVERLAP_10,
        OVERLAP_1000
    }

    private final Variant variant;

    private Throughput(Variant variant) {
        this.variant = variant;
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 2) {
            throw new IllegalArgumentException("usage: WORKLOAD[-VARIANT] EVENTS");
        }
        String[] name = args[0].split("-", 2);
        Variant variant = name.length == 1
                ? Variant.PLAIN
                : Variant.valueOf(name[1].toUpperCase(Locale.ROOT).replace('-', '_'));
        Harness.measure(
                name.length == 1 ? "weir" : "weir-" + name[1],
                new String[] {name[0], args[1]},
                new Throughput(variant)::run);
    }

    private void run(Workload workload, long events) throws Exception {
        try (Scratch directory = new Scratch()) {
            switch (variant) {
                case CHRONICLE -> BareChronicle.throughput(directory.path, workload, events);
                case REPLAY -> replay(job(workload), directory, events);
                default -> live(job(workload), directory, events);
            }
        }
    }

    private Dataflow job(Workload workload) {
        return switch (workload) {
            case W6, W7 -> new JoinJob(workload);
            case W8, W9 -> new OverJob(workload);
            default -> windowJob(workload);
        };
    }

    private Job windowJob(Workload workload) {
        return switch (variant) {
            case CANDLES -> new CandleJob();
            case TEXT -> new TextKeyJob(workload);
            case WHERE -> new FilteredJob(workload);
            case COLUMNS -> new ColumnJob(workload);
            case OVERLAP_10 -> new NumberJob(workload, 10 * workload.slideMs, workload.slideMs);
            case OVERLAP_1000 -> new NumberJob(workload, 1000 * workload.slideMs, workload.slideMs);
            default -> new NumberJob(workload);
        };
    }

    private void live(Dataflow job, Scratch directory, long events) throws Exception {
        Totals totals = new Totals();
        Weir.Builder builder = job.builder().query("q", job.query(), job.sink(totals));
        for (int more = 0; variant == Variant.FOUR_QUERIES && more < 3; more++) {
            builder.query("q" + more, job.query(), job.sink(new Totals()));
        }
        if (variant != Variant.NO_JOURNAL) {
            builder.journal(directory.path)
                    .durability(variant == Variant.POWER ? Weir.Durability.POWER : Weir.Durability.PROCESS);
        }
        try (Weir weir = builder.start()) {
            Dataflow.Feed feed = job.feedOf(weir);
            Harness.onSourceStart();
            feed(feed, 0, events / 2);
            // The query may be far behind the writer, and its first half is not to be counted with the second.
            feed.commit();
            weir.drain();
            Harness.onHalfway();
            feed(feed, events / 2, events);
            weir.end();
            Harness.onSinkEnd(totals);
        }
    }

    private void feed(Dataflow.Feed feed, long from, long to) {
        if (variant != Variant.COMMIT) {
            feed.addMany(from, to);
            return;
        }
        for (long at = from; at < to; at++) {
            feed.add(at, at + 1);
            feed.commit();
        }
    }

    private void replay(Dataflow job, Scratch directory, long events) {
        try (Weir weir = job.builder()
                .query("q", job.query(), row -> {})
                .journal(directory.path)
                .start()) {
            feed(job.feedOf(weir), 0, events);
            weir.end();
        }
        Totals totals = new Totals();
        Harness.onSourceStart();
        job.builder().query("q", job.query(), job.sink(totals)).replay(directory.path);
        Harness.onSinkEnd(totals);
    }
}
