package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.util.Arrays;
import java.util.Locale;

/**
 * What an open panel costs W1. Whole runs differ by more than that, so one engine takes turns with and without it, and
 * each turn with is set against the one before. The argument is ROUNDS.
 */
public final class PanelCost {
    private static final int WARM_UP_ROUNDS = 5;
    private static final long EVENTS_PER_TURN = 1 << 25;

    private final Job job = new NumberJob(Workload.W1);
    private long fed;

    private PanelCost() {}

    public static void main(String[] args) throws Exception {
        double[] ratios = new PanelCost().run(Integer.parseInt(args[0]));
        Arrays.sort(ratios);
        System.out.printf(
                Locale.ROOT,
                "rounds=%d speed_with_panel=%.3f lower_quartile=%.3f upper_quartile=%.3f%n",
                ratios.length,
                ratios[ratios.length / 2],
                ratios[ratios.length / 4],
                ratios[3 * ratios.length / 4]);
    }

    private double[] run(int rounds) throws Exception {
        double[] ratios = new double[WARM_UP_ROUNDS + rounds];
        try (Scratch directory = new Scratch();
                Weir weir = job.builder()
                        .query("q", job.query(), job.sink(new Totals()))
                        .journal(directory.path)
                        .start()) {
            for (int round = 0; round < ratios.length; round++) {
                double without = turnNanos(weir);
                try (Viewer viewer = new Viewer(weir)) {
                    ratios[round] = without / turnNanos(weir);
                }
            }
        }
        return Arrays.copyOfRange(ratios, WARM_UP_ROUNDS, ratios.length);
    }

    private long turnNanos(Weir weir) {
        Dataflow.Feed feed = job.feedOf(weir);
        long began = System.nanoTime();
        feed.addMany(fed, fed + EVENTS_PER_TURN);
        fed += EVENTS_PER_TURN;
        feed.commit();
        weir.drain();
        return System.nanoTime() - began;
    }
}
