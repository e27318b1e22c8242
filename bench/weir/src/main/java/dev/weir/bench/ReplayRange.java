package dev.weir.bench;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** What five minutes of a day's journal cost beside all of it. The two take turns. The argument is the number of events in the day. */
public final class ReplayRange {
    private static final long DAY = Duration.ofDays(1).toNanos();
    private static final long FIVE_MINUTES = Duration.ofMinutes(5).toNanos();
    private static final int ROUNDS = 7;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger key = fields.integer("key");
    private final Expr.OfInteger value = fields.integer("value");
    private final Query minutes =
            Query.groupBy(key).tumbling(Duration.ofMinutes(1)).select(Aggregates.count(), Aggregates.sum(value));

    private ReplayRange() {}

    public static void main(String[] args) throws IOException {
        new ReplayRange().run(Long.parseLong(args[0]));
    }

    private Weir.Builder engine() {
        return Weir.builder(fields.build()).source(Job.SOURCE).query("minutes", minutes, row -> {});
    }

    private void run(long events) throws IOException {
        try (Scratch state = new Scratch()) {
            try (Weir weir = engine().journal(state.path).start()) {
                Source source = weir.source(Job.SOURCE);
                for (long i = 0; i < events; i++) {
                    source.event(i * (DAY / events))
                            .set(key, i * 7919 % 1000)
                            .set(value, i & 1023)
                            .add();
                }
            }
            double[] shares = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                long from = DAY / 24 * (3 * round + 2);
                shares[round] = (double) nanos(engine().replayBetween(from, from + FIVE_MINUTES), state.path, 5000)
                        / nanos(engine(), state.path, 1_439_000);
            }
            Arrays.sort(shares);
            System.out.printf(
                    Locale.ROOT,
                    "range_share_median=%.3f range_share_worst=%.3f%n",
                    shares[ROUNDS / 2],
                    shares[ROUNDS - 1]);
        }
    }

    private static long nanos(Weir.Builder engine, Path state, long leastRows) {
        long began = System.nanoTime();
        if (engine.replay(state).queries().get(0).rows() < leastRows) {
            throw new IllegalStateException("the replay lacks rows");
        }
        return System.nanoTime() - began;
    }
}
