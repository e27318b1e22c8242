package dev.weir.internal.api;

import dev.weir.Metrics;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.runtime.RunningQuery;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.Times;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** A copy of the queries' counters. */
record MetricsView(List<OfQuery> queries, List<OfSource> sources, long journalBytes) implements Metrics {
    static Metrics of(List<RunningQuery> queries, long delayNanos, long lastSequence, long journalBytes) {
        return new MetricsView(
                queries.stream()
                        .map(query -> figures(query, delayNanos, lastSequence))
                        .toList(),
                queries.get(0).graph.watermarks().sources().stream()
                        .map(MetricsView::figures)
                        .toList(),
                journalBytes);
    }

    private static OfQuery figures(RunningQuery query, long delayNanos, long lastSequence) {
        // Read first: the counters are then at least as new as this record.
        long lag = Math.max(0, lastSequence - query.position());
        Counters counters = query.graph.counters();
        boolean anyLate = counters.late + counters.partlyLate > 0;
        return new QueryFigures(
                query.setup.name(),
                counters.events,
                counters.late,
                counters.partlyLate,
                counters.duplicates,
                counters.future,
                counters.rejected,
                counters.rows,
                counters.windowsClosed,
                Times.finite(query.graph.watermarks().watermark()),
                Duration.ofNanos(anyLate ? Times.plus(delayNanos, counters.worstLatenessNanos) : 0),
                query.graph.keyCount(),
                query.stateBytes(),
                lag);
    }

    private static OfSource figures(SourceState source) {
        return new SourceFigures(source.name, source.events, Times.finite(source.watermark), source.idle, source.ended);
    }

    private record QueryFigures(
            String name,
            long events,
            long late,
            long partlyLate,
            long duplicates,
            long future,
            long rejected,
            long rows,
            long windowsClosed,
            OptionalLong watermark,
            Duration delayToKeepAll,
            long keys,
            long stateBytes,
            long lag)
            implements OfQuery {}

    private record SourceFigures(String name, long events, OptionalLong watermark, boolean isIdle, boolean hasEnded)
            implements OfSource {}
}
