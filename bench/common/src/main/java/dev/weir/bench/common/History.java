package dev.weir.bench.common;

import java.util.Arrays;
import java.util.function.Consumer;

/** All events of one key, by time and then by arrival, from which {@link Reference} reads W6 to W8. */
final class History {
    private final int key;

    /** Each is a time in the high half, and the event's index in the low. */
    private final long[] events;

    private History(int key, long[] events) {
        this.key = key;
        this.events = events;
        Arrays.sort(events);
    }

    static void forEachKey(Workload workload, long events, Consumer<History> reader) {
        int[] counts = new int[workload.keys];
        for (int i = 0; i < Math.toIntExact(events); i++) {
            counts[Generator.key(Generator.splitmix64(i), workload.keys)]++;
        }
        long[][] byKey = Arrays.stream(counts).mapToObj(long[]::new).toArray(long[][]::new);
        for (int i = 0; i < events; i++) {
            long h = Generator.splitmix64(i);
            int key = Generator.key(h, workload.keys);
            byKey[key][--counts[key]] = Generator.time(i, h) << 32 | i;
        }
        for (int key = 0; key < workload.keys; key++) {
            reader.accept(new History(key, byKey[key]));
        }
    }

    void asOfJoin(Totals totals) {
        for (int trade = 0; trade < events.length; trade++) {
            if (isTrade(trade)) {
                int quote = lastWithin(trade, 0);
                while (quote >= 0 && isTrade(quote)) {
                    quote--;
                }
                if (quote >= 0) {
                    pair(trade, quote, totals);
                }
            }
        }
    }

    void intervalJoin(Totals totals) {
        for (int trade = 0; trade < events.length; trade++) {
            if (isTrade(trade)) {
                long earliest = time(trade) - Workload.REACH_MS;
                for (int at = lastWithin(trade, Workload.REACH_MS); at >= 0 && time(at) >= earliest; at--) {
                    if (!isTrade(at)) {
                        pair(trade, at, totals);
                    }
                }
            }
        }
    }

    void indicators(Totals totals) {
        long[] sumBefore = new long[events.length + 1];
        double ema = 0;
        for (int at = 0; at < events.length; at++) {
            int value = value(at);
            ema = at == 0 ? value : ema + Workload.ALPHA * (value - ema);
            sumBefore[at + 1] = sumBefore[at] + value;
            int rows = Math.min(at + 1, Workload.FRAME_ROWS);
            double mean = (double) (sumBefore[at + 1] - sumBefore[at + 1 - rows]) / rows;
            totals.indicators(key, time(at), at == 0 ? -1 : value(at - 1), ema, mean);
        }
    }

    /** The last event that is at most this much after another. */
    private int lastWithin(int from, long ms) {
        int last = from;
        while (last + 1 < events.length && time(last + 1) <= time(from) + ms) {
            last++;
        }
        return last;
    }

    private void pair(int trade, int quote, Totals totals) {
        totals.pair(key, time(trade), value(trade), time(quote), value(quote));
    }

    private long time(int at) {
        return events[at] >>> 32;
    }

    private int number(int at) {
        return (int) events[at];
    }

    private boolean isTrade(int at) {
        return Generator.isTrade(number(at));
    }

    private int value(int at) {
        return Generator.value(Generator.splitmix64(number(at)));
    }
}
