package dev.weir.bench.common;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The expected answers, computed with no engine and no watermarks. It keeps everything until the
 * end and indexes arrays by key, so its speed is not a baseline.
 *
 * <p>{@code -DmergeTouching=false} splits sessions at a distance of exactly the gap.
 */
public final class Reference {
    private Reference() {}

    public static void main(String[] args) throws Exception {
        Harness.measure("reference", args, (workload, events) -> {
            Harness.onSourceStart();
            Totals totals = new Totals();
            switch (workload) {
                case W4 -> sessions(workload, Math.toIntExact(events), totals);
                case W6 -> History.forEachKey(workload, events, history -> history.asOfJoin(totals));
                case W7 -> History.forEachKey(workload, events, history -> history.intervalJoin(totals));
                case W8 -> History.forEachKey(workload, events, history -> history.indicators(totals));
                case W9 -> ranking(workload, events, totals);
                default -> windows(workload, events, totals);
            }
            Harness.onSinkEnd(totals);
        });
    }

    private static long firstPane(Workload w) {
        return (Generator.ORIGIN_MS - Generator.WATERMARK_DELAY_MS) / w.slideMs;
    }

    /** The aggregates of each slide and key, or null where it has no event. */
    private static Accumulator[][] panes(Workload w, long events) {
        long firstPane = firstPane(w);
        long lastPane = (Generator.ORIGIN_MS + events / Generator.EVENTS_PER_MS) / w.slideMs;
        Accumulator[][] panes = new Accumulator[(int) (lastPane - firstPane + 1)][w.keys];
        for (long i = 0; i < events; i++) {
            long h = Generator.splitmix64(i);
            Accumulator[] pane = panes[(int) (Generator.time(i, h) / w.slideMs - firstPane)];
            int key = Generator.key(h, w.keys);
            if (pane[key] == null) {
                pane[key] = w.newAccumulator();
            }
            pane[key].add(w.payload(h));
        }
        return panes;
    }

    private static void windows(Workload w, long events, Totals totals) {
        Accumulator[][] panes = panes(w, events);
        int span = (int) (w.sizeMs / w.slideMs);
        for (int end = 1; end < panes.length + span; end++) {
            for (int key = 0; key < w.keys; key++) {
                Accumulator window = w.newAccumulator();
                for (int p = Math.max(0, end - span); p < Math.min(end, panes.length); p++) {
                    if (panes[p][key] != null) {
                        window.merge(panes[p][key]);
                    }
                }
                if (window.count > 0) {
                    totals.row(key, (firstPane(w) + end) * w.slideMs, window.result());
                }
            }
        }
    }

    private static void ranking(Workload w, long events, Totals totals) {
        long end = firstPane(w) * w.slideMs;
        for (Accumulator[] pane : panes(w, events)) {
            end += w.slideMs;
            ToLongFunction<Integer> total = key -> pane[key].result().sum();
            List<Integer> top = IntStream.range(0, w.keys)
                    .filter(key -> pane[key] != null)
                    .boxed()
                    .sorted(Comparator.comparingLong(total).reversed().thenComparing(key -> key))
                    .limit(Workload.TOP)
                    .toList();
            for (int place = 0; place < top.size(); place++) {
                totals.ranked(top.get(place), end, place + 1, total.applyAsLong(top.get(place)));
            }
        }
    }

    private static void sessions(Workload w, int events, Totals totals) {
        boolean mergeTouching = Boolean.parseBoolean(System.getProperty("mergeTouching", "true"));
        int maxDistance = mergeTouching ? Workload.SESSION_GAP_MS : Workload.SESSION_GAP_MS - 1;
        long[] sorted = new long[events]; // key << 42 | time << 10 | value
        for (int i = 0; i < events; i++) {
            long h = Generator.splitmix64(i);
            sorted[i] = (long) Generator.key(h, w.keys) << 42 | Generator.time(i, h) << 10 | Generator.value(h);
        }
        Arrays.sort(sorted);
        Accumulator session = w.newAccumulator();
        for (int i = 0; i < events; i++) {
            session.add((int) (sorted[i] & 0x3FF));
            long keyAndTime = sorted[i] >>> 10;
            if (i + 1 == events || (sorted[i + 1] >>> 10) - keyAndTime > maxDistance) {
                long end = (keyAndTime & 0xFFFF_FFFFL) + Workload.SESSION_GAP_MS;
                totals.row((int) (keyAndTime >>> 32), end, session.result());
                session = w.newAccumulator();
            }
        }
    }
}
