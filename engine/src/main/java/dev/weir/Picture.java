package dev.weir;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Watch} has seen lately. It does not change, but its rows are for one thread at a time. Times are
 * nanoseconds since 1970, and a text is cut after 256 bytes, or fewer in a row with very many texts.
 */
public interface Picture {
    /** The engine's clock when the picture was taken. */
    long clock();

    /** Empty at minus infinity. */
    OptionalLong watermark();

    /** The source that holds the watermark back. Empty if none does, as when it follows the clock. */
    Optional<String> slowestSource();

    /**
     * Some of the latest events, oldest first: up to 32 that counted, and 32 that did not, from between each two
     * samples. Events without a time, and those that WHERE leaves out, are not among them.
     */
    List<Arrival> arrivals();

    /** The ten windows before the watermark and up to five from there on, oldest first, if they tumble or slide over one stream. */
    List<Window> windows();

    /** How many keys the query's outermost windows hold. Empty if it has none, or if they tumble and are too many to count at no cost. */
    default OptionalLong keys() {
        return OptionalLong.empty();
    }

    /** The last 32 rows, oldest first. */
    List<Row> rows();

    /** The values of the followed key; empty until there is one. */
    Optional<List<@Nullable Object>> key();

    /** The followed key's latest row for each of its last 128 windows; without a window, its last 128 rows. */
    List<Row> keyRows();

    /** The query's first distinct sketch, if it holds one for the followed key. */
    Optional<Sketch> sketch();

    /** A quantile, from 0 to 1, of the time from an event's commit until the query is done with it, over 10 to 20 s. */
    Optional<Duration> latency(double quantile);

    /** How many events' latencies were measured since the watch began. */
    default long latencyCount() {
        return 0;
    }

    /** The sum of those latencies, in seconds. */
    default double latencySeconds() {
        return 0;
    }

    /** What became of an event. */
    enum Fate {
        COUNTED,
        /** It missed some of its windows, but not all. */
        PARTLY_LATE,
        LATE,
        DUPLICATE,
        /** For any reason but lateness. */
        REJECTED
    }

    /** One event. */
    interface Arrival {
        /** Rises from 1 through the events that this watch has sampled. */
        long number();

        long time();

        long committedAt();

        /** The watermark when the query was done with it. */
        OptionalLong watermark();

        Fate fate();
    }

    /** One window, over all keys. */
    interface Window {
        long start();

        long end();

        /** The events that counted in it. */
        long events();

        /** The events that came too late for it. */
        long late();

        boolean isOpen();

        /** False if it may have had events before the watch began, which the counts then lack. */
        boolean isWhole();
    }

    /** A HyperLogLog in the key's newest session or slice of time. Where windows tumble, it can be of any open one. */
    interface Sketch {
        long start();

        long end();

        /** It has 2^precision registers. */
        int precision();

        /** The greatest rank that this register has seen, or 0. */
        int register(int index);

        long estimate();

        /** Present if the query also counts the same values exactly. */
        OptionalLong exact();
    }
}
