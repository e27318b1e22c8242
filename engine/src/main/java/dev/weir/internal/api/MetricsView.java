package dev.weir.internal.api;

import dev.weir.Metrics;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.replication.LinkStatus;
import dev.weir.internal.runtime.RunningQuery;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.Times;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A copy of the queries' counters. */
record MetricsView(
        List<OfQuery> queries, List<OfSource> sources, long journalBytes, Optional<OfReplication> replication)
        implements Metrics {
    static Metrics of(
            List<RunningQuery> queries,
            List<StreamPlan> streams,
            long lastSequence,
            long journalBytes,
            Optional<LinkStatus> link) {
        RunningQuery furthest = Collections.max(queries, Comparator.comparingLong(RunningQuery::position));
        return new MetricsView(
                queries.stream()
                        .map(query -> figures(query, streams, lastSequence))
                        .toList(),
                streams.stream()
                        .filter(stream -> !stream.isTable())
                        .flatMap(stream -> furthest.graph().watermarks(stream.name()).sources().stream()
                                .filter(source -> !source.retired)
                                .map(source -> figures(source, stream)))
                        .toList(),
                journalBytes,
                link.map(ReplicationView::of));
    }

    private static OfQuery figures(RunningQuery query, List<StreamPlan> streams, long lastSequence) {
        // Read first: the counters are then at least as new as this record.
        long lag = Math.max(0, lastSequence - query.position());
        Counters counters = query.graph().counters();
        Set<String> read = query.setup.plan().from().traits().streams();
        long delayNanos = streams.stream()
                .filter(stream -> read.contains(stream.name()))
                .mapToLong(StreamPlan::delayNanos)
                .max()
                .orElse(0);
        long watermark = read.stream()
                .mapToLong(stream -> query.graph().watermarks(stream).watermark())
                .min()
                .orElseThrow();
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
                Times.finite(watermark),
                Duration.ofNanos(anyLate ? Times.plus(delayNanos, counters.worstLatenessNanos) : 0),
                query.graph().keyCount(),
                query.stateBytes(),
                lag,
                query.graph().awaitedStream(),
                query.detachedBy(),
                Duration.ofNanos(query.sinkStallNanos()),
                StepView.of(query.graph().steps()));
    }

    private static OfSource figures(SourceState source, StreamPlan stream) {
        return new SourceFigures(
                source.name, source.events, Times.finite(source.watermark), source.idle, source.ended, stream.name());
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
            long lag,
            Optional<String> waitingFor,
            Optional<String> failure,
            Duration sinkStall,
            List<OfStep> steps)
            implements OfQuery {}

    private record SourceFigures(
            String name, long events, OptionalLong watermark, boolean isIdle, boolean hasEnded, String stream)
            implements OfSource {}
}
