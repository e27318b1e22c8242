package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Observer;
import dev.weir.internal.operator.Verdict;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** The taps on one query. Watchers ask for changes, and the query's thread makes them between records, with no lock. */
public final class Taps implements Observer {
    /** Says that a record has no {@code nanoTime} of its commit, so its latency is measured from its stamp. */
    public static final long UNTIMED = Long.MIN_VALUE;

    private final IntConsumer onCountChange;
    private QueryGraph graph;
    private Tap[] active = new Tap[0];
    private volatile Tap[] wanted = active;
    private volatile boolean asked;
    private volatile boolean stopped;

    public Taps(QueryGraph graph, IntConsumer onCountChange) {
        this.onCountChange = onCountChange;
        this.graph = graph;
    }

    synchronized void add(Tap tap) {
        Tap[] more = Arrays.copyOf(wanted, wanted.length + 1);
        more[more.length - 1] = tap;
        want(more);
    }

    synchronized void remove(Tap tap) {
        want(Arrays.stream(wanted).filter(other -> !other.equals(tap)).toArray(Tap[]::new));
    }

    private void want(Tap[] taps) {
        onCountChange.accept(taps.length - wanted.length);
        wanted = taps;
        ask();
    }

    void ask() {
        asked = true;
    }

    public boolean isAsked() {
        return asked;
    }

    /** The query has had its last record, so its watchers may now read it themselves. */
    public void stop() {
        stopped = true;
    }

    boolean hasStopped() {
        return stopped;
    }

    /** Goes on with a graph that has had the same records. Between records only. */
    public void follow(QueryGraph other) {
        graph.observe(null);
        graph = other;
        ask();
        serve();
    }

    /** Does what watchers have asked for. Between records only. */
    public void serve() {
        if (asked) {
            asked = false;
            active = wanted;
            graph.observe(active.length == 0 ? null : this);
            for (Tap tap : active) {
                tap.serve(graph);
            }
        }
    }

    public void afterRecord(long offeredAt) {
        for (Tap tap : active) {
            tap.afterRecord(offeredAt);
        }
    }

    @Override
    public void onRow(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        for (Tap tap : active) {
            tap.onRow(number, change, windowStart, windowEnd, columns, lane);
        }
    }

    @Override
    public void onReject(int lane, Verdict reason) {
        for (Tap tap : active) {
            tap.onReject(lane, reason);
        }
    }

    @Override
    public void onPartlyLate(int lane, long watermark) {
        for (Tap tap : active) {
            tap.onPartlyLate(lane, watermark);
        }
    }

    @Override
    public void onDuplicate(int lane) {
        for (Tap tap : active) {
            tap.onDuplicate(lane);
        }
    }
}
