package dev.weir.bench;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/**
 * What a pre-trade check costs: a commit, an inline query and a lookup, beside a bare Chronicle append and read on the same thread.
 * The two take turns. The first events after a warm-up are also timed alone. The argument is the number of rounds.
 */
public final class OrderPath {
    private static final int ACCOUNTS = 5000;
    private static final int FIRST_EVENTS = 10_000;
    private static final int EVENTS_PER_ROUND = 200_000;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger account = fields.integer("account");
    private final Expr.OfInteger quantity = fields.integer("quantity");
    private final Expr.OfInteger orders = Aggregates.count();
    private final Query perSecond =
            Query.groupBy(account).tumbling(Duration.ofSeconds(1)).select(orders, Aggregates.sum(quantity));
    private long sent;

    private OrderPath() {}

    public static void main(String[] args) throws IOException {
        new OrderPath().run(Integer.parseInt(args[0]));
    }

    private void run(int rounds) throws IOException {
        Histogram first = new Histogram(3);
        Histogram steady = new Histogram(3);
        Histogram control = new Histogram(3);
        try (Scratch state = new Scratch();
                Scratch queue = new Scratch();
                Weir weir = Weir.builder(fields.build())
                        .journal(state.path)
                        .source(Job.SOURCE)
                        .query(NamedQuery.of("limits", perSecond).waiting(Weir.Waiting.INLINE))
                        .warmUp(rehearsal -> check(rehearsal, EVENTS_PER_ROUND, new Histogram(3)))
                        .start()) {
            check(weir, FIRST_EVENTS, first);
            try (BareChronicle bare = new BareChronicle(queue.path)) {
                appendAndRead(bare, 3 * EVENTS_PER_ROUND, new Histogram(3));
                for (int round = 0; round < rounds; round++) {
                    check(weir, EVENTS_PER_ROUND, steady);
                    appendAndRead(bare, EVENTS_PER_ROUND, control);
                }
            }
        }
        print("chronicle", control, control);
        print("weir", steady, control);
        print("weir-first-" + FIRST_EVENTS, first, steady);
    }

    private void check(Weir weir, int events, Histogram nanos) {
        Source source = weir.source(Job.SOURCE);
        Lookup limits = weir.lookup("limits");
        for (int i = 0; i < events; i++) {
            nanos.recordValue(check(source, limits));
        }
    }

    private long check(Source source, Lookup limits) {
        long id = ++sent * 7919 % ACCOUNTS;
        long began = System.nanoTime();
        source.event(sent * 10_000).set(account, id).set(quantity, sent & 1023).add();
        source.commit();
        Row row = limits.key(account, id).find();
        if (row == null || row.get(orders) == 0) {
            throw new IllegalStateException("the lookup lacks the order that was just committed");
        }
        return System.nanoTime() - began;
    }

    private static void appendAndRead(BareChronicle bare, int events, Histogram nanos) {
        for (int i = 0; i < events; i++) {
            long began = System.nanoTime();
            bare.append(i, 1, 2);
            if (bare.read() != i + 3L) {
                throw new IllegalStateException("the control read another event than it wrote");
            }
            nanos.recordValue(System.nanoTime() - began);
        }
    }

    private static void print(String path, Histogram nanos, Histogram control) {
        System.out.printf(
                Locale.ROOT,
                "path=%s p50_ns=%d p99_ns=%d p99.9_ns=%d max_us=%d p50_ratio=%.2f%n",
                path,
                nanos.getValueAtPercentile(50),
                nanos.getValueAtPercentile(99),
                nanos.getValueAtPercentile(99.9),
                nanos.getMaxValue() / 1000,
                (double) nanos.getValueAtPercentile(50) / control.getValueAtPercentile(50));
    }
}
