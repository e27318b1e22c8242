package dev.weir.flink.internal;

import dev.weir.Metrics;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** A count that adds up over shards. Each is a Flink gauge while a job runs, and an accumulator at its end. */
public enum Figure {
    EVENTS(Metrics.OfQuery::events),
    LATE(Metrics.OfQuery::late),
    PARTLY_LATE(Metrics.OfQuery::partlyLate),
    DUPLICATES(Metrics.OfQuery::duplicates),
    REJECTED(Metrics.OfQuery::rejected),
    ROWS(Metrics.OfQuery::rows),
    WINDOWS_CLOSED(Metrics.OfQuery::windowsClosed),
    STATE_BYTES(Metrics.OfQuery::stateBytes);

    // Accumulators that hold the greatest of the shards' values, in nanoseconds.
    public static final String WATERMARK = "weir_watermark";
    public static final String DELAY_TO_KEEP_ALL = "weir_delay_to_keep_all";

    @SuppressWarnings("ImmutableEnumChecker")
    final ToLongFunction<Metrics.OfQuery> reader;

    Figure(ToLongFunction<Metrics.OfQuery> reader) {
        this.reader = reader;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String flinkName() {
        return "weir_" + label();
    }
}
