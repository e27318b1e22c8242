package dev.weir.panel;

import dev.weir.Metrics;
import dev.weir.Metrics.OfQuery;
import dev.weir.Metrics.OfSource;
import dev.weir.Picture;
import dev.weir.Standby;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine's figures in Prometheus's text format. */
final class PrometheusText {
    private static final List<Double> QUANTILES = List.of(0.5, 0.99, 0.999);

    /** Metrics with a point for each of some things. A value that is NaN is left out. */
    private record Family<T>(List<T> things, Function<T, Labels> labels, List<MetricSnapshot> into) {
        void counter(String name, String help, ToDoubleFunction<T> value) {
            var metric = CounterSnapshot.builder().name("weir_" + name).help(help);
            for (T thing : things) {
                metric.dataPoint(CounterDataPointSnapshot.builder()
                        .labels(labels.apply(thing))
                        .value(value.applyAsDouble(thing))
                        .build());
            }
            into.add(metric.build());
        }

        void gauge(String name, String help, ToDoubleFunction<T> value) {
            var metric = GaugeSnapshot.builder().name("weir_" + name).help(help);
            things.stream()
                    .filter(thing -> !Double.isNaN(value.applyAsDouble(thing)))
                    .forEach(thing -> metric.dataPoint(GaugeDataPointSnapshot.builder()
                            .labels(labels.apply(thing))
                            .value(value.applyAsDouble(thing))
                            .build()));
            into.add(metric.build());
        }
    }

    private PrometheusText() {}

    static Response answer(Board board, List<Gauges> results) throws IOException {
        Metrics metrics = board.weir.metrics();
        List<MetricSnapshot> all = new ArrayList<>();
        var engine = new Family<>(List.of(metrics), whole -> Labels.EMPTY, all);
        engine.gauge("up", "1 until the engine closes or fails.", whole -> board.weir.isRunning() ? 1 : 0);
        engine.gauge("journal_bytes", "The size of the journal.", Metrics::journalBytes);
        addQueries(new Family<>(metrics.queries(), query -> Labels.of("query", query.name()), all));
        addSources(new Family<>(metrics.sources(), source -> Labels.of("source", source.name()), all));
        addWaits(metrics, all);
        metrics.replication().ifPresent(link -> addReplication(link, all));
        all.add(latency(board));
        Set<String> taken = all.stream()
                .map(metric -> metric.getMetadata().getName())
                .flatMap(name -> Stream.of(name, name + "_total"))
                .collect(Collectors.toCollection(HashSet::new));
        results.forEach(gauges -> all.addAll(gauges.snapshots(taken)));
        return write(all);
    }

    static Response answer(Standby standby) throws IOException {
        List<MetricSnapshot> all = new ArrayList<>();
        new Family<>(List.of(standby), whole -> Labels.EMPTY, all)
                .gauge("up", "1 until the standby stops or fails.", whole -> whole.isRunning() ? 1 : 0);
        addReplication(standby.status(), all);
        return write(all);
    }

    private static void addReplication(Metrics.OfReplication status, List<MetricSnapshot> into) {
        var link = new Family<>(List.of(status), whole -> Labels.EMPTY, into);
        link.gauge("term", "1 at first, and one more with each promotion.", Metrics.OfReplication::term);
        link.gauge(
                "standby_lag_records", "Journal records that the standby has yet to get.", Metrics.OfReplication::lag);
        link.gauge(
                "standby_following",
                "1 while the standby follows the primary.",
                now -> now.trouble().isEmpty() ? 1 : 0);
        link.gauge(
                "standby_awaited",
                "1 while commits have waited a second or more for the standby.",
                now -> now.commitsWait() ? 1 : 0);
    }

    private static Response write(List<MetricSnapshot> all) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(all));
        return new Response(Response.OK, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
    }

    private static void addQueries(Family<OfQuery> each) {
        each.counter("events", "Events read, whatever became of them.", OfQuery::events);
        each.counter("late_events", "Events that missed all of their windows.", OfQuery::late);
        each.counter("partly_late_events", "Events that missed some of their windows.", OfQuery::partlyLate);
        each.counter("duplicate_events", "Events left out as duplicates.", OfQuery::duplicates);
        each.counter("rejected_events", "Rejects for any reason but lateness.", OfQuery::rejected);
        each.counter("future_events", "Rejects whose time was too far past the clock.", OfQuery::future);
        each.counter("rows", "Rows given.", OfQuery::rows);
        each.counter("windows_closed", "Windows closed, one for each key.", OfQuery::windowsClosed);
        each.gauge("watermark_seconds", "The watermark, since 1970.", query -> seconds(query.watermark()));
        each.gauge(
                "delay_to_keep_all_seconds",
                "A delay with which no event would have been late.",
                query -> seconds(query.delayToKeepAll()));
        each.gauge("keys", "Group keys and dedup identities held.", OfQuery::keys);
        each.gauge("state_bytes", "The memory that the state takes.", OfQuery::stateBytes);
        each.gauge("lag_records", "Journal records that the query has yet to read.", OfQuery::lag);
        each.gauge("sink_stall_seconds", "How long a sink has been in one call.", query -> seconds(query.sinkStall()));
        each.gauge(
                "detached",
                "1 once the query has failed and detached.",
                query -> query.failure().isPresent() ? 1 : 0);
    }

    /** Every query has a point for every stream, so that a wait that is over shows as 0 and not as a gap. */
    private static void addWaits(Metrics metrics, List<MetricSnapshot> into) {
        record Wait(OfQuery query, String stream) {}
        List<Wait> waits = metrics.queries().stream()
                .flatMap(query -> metrics.sources().stream()
                        .map(OfSource::stream)
                        .distinct()
                        .map(stream -> new Wait(query, stream)))
                .toList();
        new Family<>(waits, wait -> Labels.of("query", wait.query.name(), "stream", wait.stream), into)
                .gauge(
                        "join_waiting",
                        "1 while a join of the query holds rows back for the stream.",
                        wait -> wait.query
                                        .waitingFor()
                                        .filter(wait.stream::equals)
                                        .isPresent()
                                ? 1
                                : 0);
    }

    private static void addSources(Family<OfSource> each) {
        each.counter("source_events", "Events from the source.", OfSource::events);
        each.gauge(
                "source_watermark_seconds",
                "The source's watermark, since 1970.",
                source -> seconds(source.watermark()));
        each.gauge("source_idle", "1 while the source is idle.", source -> source.isIdle() ? 1 : 0);
        each.gauge("source_ended", "1 once the source has ended.", source -> source.hasEnded() ? 1 : 0);
    }

    private static MetricSnapshot latency(Board board) {
        var metric = SummarySnapshot.builder()
                .name("weir_latency_seconds")
                .help("From an event's commit until the query is done with it, lately.");
        for (String query : board.queryNames()) {
            Picture picture = board.picture(query);
            Quantiles.Builder quantiles = Quantiles.builder();
            for (double quantile : QUANTILES) {
                quantiles.quantile(
                        quantile,
                        picture.latency(quantile).map(PrometheusText::seconds).orElse(Double.NaN));
            }
            metric.dataPoint(SummaryDataPointSnapshot.builder()
                    .labels(Labels.of("query", query))
                    .quantiles(quantiles.build())
                    .count(picture.latencyCount())
                    .sum(picture.latencySeconds())
                    .build());
        }
        return metric.build();
    }

    private static double seconds(OptionalLong nanos) {
        return nanos.isPresent() ? nanos.getAsLong() / 1e9 : Double.NaN;
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
