package dev.weir.bench.jet;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Watermark;
import dev.weir.bench.common.Workload;
import dev.weir.bench.jet.HazelcastJet.Event;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * W7, written by hand for this workload alone. Jet's pipelines cannot join two streams, and the join of its SQL compares each
 * event with all that the other side holds, whatever their keys.
 */
final class IntervalJoinP extends AbstractProcessor {
    record Pair(int key, long tradedAt, int size, long quotedAt, int bid) {}

    private record Sides(Held trades, Held quotes) {}

    private final Map<Integer, Sides> byKey = new HashMap<>();
    private final Queue<Pair> pending = new ArrayDeque<>();
    private long watermark;

    @Override
    protected boolean tryProcess(int ordinal, Object item) {
        // Jet offers an item again until its pairs have all found room.
        if (pending.isEmpty()) {
            join((Event) item);
        }
        while (!pending.isEmpty() && tryEmit(pending.element())) {
            pending.remove();
        }
        return pending.isEmpty();
    }

    private void join(Event event) {
        Sides sides = byKey.computeIfAbsent(event.key(), key -> new Sides(new Held(), new Held()));
        (event.isTrade() ? sides.trades : sides.quotes).add(event.time(), event.payload(), watermark);
        Held other = event.isTrade() ? sides.quotes : sides.trades;
        int from = other.firstFrom(event.time() - Workload.REACH_MS);
        for (int at = from; at < other.count && other.time(at) <= event.time() + Workload.REACH_MS; at++) {
            pending.add(
                    event.isTrade()
                            ? new Pair(event.key(), event.time(), event.payload(), other.time(at), other.value(at))
                            : new Pair(event.key(), other.time(at), other.value(at), event.time(), event.payload()));
        }
    }

    @Override
    public boolean tryProcessWatermark(Watermark reached) {
        watermark = reached.timestamp();
        return true;
    }

    /** A key's events of one side, by time. Those that are out of reach go when it is full. */
    private static final class Held {
        private static final int VALUE_BITS = 16;

        private long[] events = new long[16];
        private int count;

        void add(long time, int value, long watermark) {
            if (count == events.length) {
                int spent = firstFrom(watermark - Workload.REACH_MS);
                count -= spent;
                System.arraycopy(events, spent, events, 0, count);
                events = 4 * count > 3 * events.length ? Arrays.copyOf(events, 2 * events.length) : events;
            }
            int at = firstFrom(time + 1);
            System.arraycopy(events, at, events, at + 1, count++ - at);
            events[at] = time << VALUE_BITS | value;
        }

        int firstFrom(long time) {
            // No value has all bits set, so the search finds only a place.
            return -Arrays.binarySearch(events, 0, count, (time << VALUE_BITS) - 1) - 1;
        }

        long time(int at) {
            return events[at] >> VALUE_BITS;
        }

        int value(int at) {
            return (int) events[at] & ((1 << VALUE_BITS) - 1);
        }
    }
}
