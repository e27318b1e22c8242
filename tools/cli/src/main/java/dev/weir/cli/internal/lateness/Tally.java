package dev.weir.cli.internal.lateness;

import dev.weir.sql.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Counts late events by the delay that each would have needed. Exact at each of a fixed ladder of round delays. */
final class Tally {
    static final List<Duration> LADDER = Stream.of(
                    "0 1us 10us 100us 1ms 2ms 5ms 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 5s 10s 20s 30s"
                            .concat(" 1m 2m 5m 10m 30m 1h 2h 6h 12h 1d 7d 30d 365d")
                            .split(" "))
            .map(Durations::parse)
            .toList();

    private static final long[] LADDER_NANOS =
            LADDER.stream().mapToLong(Duration::toNanos).toArray();

    /** Counts each event under the least delay of the ladder that keeps it. The extra entry is for all the rest. */
    private final long[] counts = new long[LADDER_NANOS.length + 1];

    private long worstNanos;

    void add(long neededNanos) {
        int found = Arrays.binarySearch(LADDER_NANOS, neededNanos);
        counts[found >= 0 ? found : -found - 1]++;
        worstNanos = Math.max(worstNanos, neededNanos);
    }

    long total() {
        return droppedAt(0);
    }

    Duration worst() {
        return Duration.ofNanos(worstNanos);
    }

    long firstKeptAt(int rung) {
        return counts[rung];
    }

    long droppedAt(int rung) {
        return Arrays.stream(counts, rung + 1, counts.length).sum();
    }

    /** The lowest rung that keeps an event that 0 would drop; one past the ladder if there is none. */
    int lowestRung() {
        int rung = 1;
        while (rung < LADDER_NANOS.length && counts[rung] == 0) {
            rung++;
        }
        return rung;
    }
}
