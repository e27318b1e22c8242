package dev.weir.cli.internal.lateness;

import dev.weir.Aggregates;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.run.TextSinks;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Measures lateness with the engine itself, run with no delay, so that what it predicts is what a run does: a delay
 * only shifts the watermark, and each late event says by how much it was late.
 */
final class LatenessMeter {
    /** With windows of this size, an event is late whenever it is behind the watermark at all. */
    private static final Duration INSTANT = Duration.ofNanos(1);

    private final @Nullable Duration window;
    private final Map<String, Tally> bySource = new HashMap<>();
    private final Tally outOfOrder = new Tally();
    private final Tally dropped = new Tally();
    private @Nullable String firstWithoutTime;

    LatenessMeter(@Nullable Duration window) {
        this.window = window;
    }

    Weir.Builder addTo(Weir.Builder engine, ZoneId zone) {
        engine.query("order", counts(INSTANT, zone), row -> {}, this::onOutOfOrder);
        return window == null ? engine : engine.query("window", counts(window, zone), row -> {}, this::onDropped);
    }

    private static Query counts(Duration size, ZoneId zone) {
        return Query.builder().tumbling(size).zone(zone).select(Aggregates.count());
    }

    private void onOutOfOrder(Reject reject) {
        if (reject.reason() == Reject.Reason.LATE) {
            outOfOrder.add(reject.lateBy());
            bySource.computeIfAbsent(reject.source(), source -> new Tally()).add(reject.lateBy());
        } else if (firstWithoutTime == null) {
            firstWithoutTime = TextSinks.place(reject) + ": " + reject.detail();
        }
    }

    private void onDropped(Reject reject) {
        if (reject.reason() == Reject.Reason.LATE) {
            dropped.add(reject.lateBy());
        }
    }

    /** Call it once the engine has closed. */
    Findings findings(Metrics metrics) {
        Metrics.OfQuery read = metrics.queries().get(0);
        if (read.events() > 0 && read.rejected() == read.events()) {
            throw Failure.of("no record has a usable time. The first is " + firstWithoutTime);
        }
        List<Findings.OfSource> sources = metrics.sources().stream()
                .map(source -> new Findings.OfSource(
                        source.name(), source.events(), bySource.getOrDefault(source.name(), new Tally())))
                .toList();
        return new Findings(
                read.events(), read.rejected(), outOfOrder, sources, window, window == null ? outOfOrder : dropped);
    }

    @Nullable
    String firstWithoutTime() {
        return firstWithoutTime;
    }
}
