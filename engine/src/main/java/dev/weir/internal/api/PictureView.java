package dev.weir.internal.api;

import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Expr;
import dev.weir.Picture;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.internal.plan.Window;
import dev.weir.internal.sketch.Registers;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Fate;
import dev.weir.internal.watch.History;
import dev.weir.internal.watch.KeptRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A copy of a watcher's history. */
record PictureView(
        long clock,
        OptionalLong watermark,
        Optional<String> slowestSource,
        List<Arrival> arrivals,
        List<Window> windows,
        OptionalLong keys,
        List<Row> rows,
        Optional<List<@Nullable Object>> key,
        List<Row> keyRows,
        Optional<Sketch> sketch,
        Histogram latencies,
        long latencyCount,
        double latencySeconds)
        implements Picture {
    private static final Fate[] FATES = Fate.values();

    static Picture of(Query query, History history, Optional<String> slowestSource) {
        List<Arrival> arrivals = new ArrayList<>(history.events.size());
        long number = history.eventsSampled - history.events.size();
        for (History.Event event : history.events) {
            arrivals.add(new ArrivalView(++number, event));
        }
        return new PictureView(
                history.clock,
                Times.finite(history.watermark),
                slowestSource,
                Collections.unmodifiableList(arrivals),
                history.windows.stream()
                        .<Window>map(of ->
                                new WindowView(of.start(), of.end(), of.events(), of.late(), of.open(), of.whole()))
                        .toList(),
                history.keys,
                rows(query, history.rows),
                Optional.ofNullable(history.key).map(key -> values(query.keys(), key)),
                rows(query, history.keyRows.values()),
                Optional.ofNullable(history.sketch).map(SketchView::new),
                history.latency(),
                history.latencyCount,
                history.latencySeconds);
    }

    private static List<@Nullable Object> values(List<Expr> columns, List<Vector> vectors) {
        Lanes lanes = SEALED.newValues(columns, vectors.toArray(new Vector[0]));
        List<@Nullable Object> values = new ArrayList<>();
        columns.forEach(column -> values.add(lanes.value(column)));
        return Collections.unmodifiableList(values);
    }

    private static List<Row> rows(Query query, Collection<KeptRow> kept) {
        List<Row> rows = new ArrayList<>();
        for (KeptRow from : kept) {
            RowView row = RowView.of(query);
            row.show(from.columns().toArray(new Vector[0]));
            row.number = from.number();
            row.change = Row.Change.valueOf(from.change().name());
            row.windowStart = from.windowStart();
            row.windowEnd = from.windowEnd();
            rows.add((Row) row);
        }
        return Collections.unmodifiableList(rows);
    }

    @Override
    public Optional<Duration> latency(double quantile) {
        if (!(quantile >= 0 && quantile <= 1)) {
            throw new IllegalArgumentException("a quantile is from 0 to 1, not " + quantile);
        }
        return latencies.getTotalCount() == 0
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(latencies.getValueAtPercentile(100 * quantile)));
    }

    private record WindowView(long start, long end, long events, long late, boolean isOpen, boolean isWhole)
            implements Window {}

    private record ArrivalView(long number, History.Event event) implements Arrival {
        @Override
        public long time() {
            return event.time();
        }

        @Override
        public long committedAt() {
            return event.stamp();
        }

        @Override
        public OptionalLong watermark() {
            return Times.finite(event.watermark());
        }

        @Override
        @SuppressWarnings("EnumOrdinal")
        public Fate fate() {
            return FATES[event.fate().ordinal()];
        }
    }

    private record SketchView(History.Sketch copy) implements Sketch {
        @Override
        public long start() {
            return copy.start();
        }

        @Override
        public long end() {
            return copy.end();
        }

        @Override
        public int precision() {
            return copy.shape().precision();
        }

        @Override
        public int register(int index) {
            return Registers.get(
                    copy.registers(), 0, Objects.checkIndex(index, copy.shape().count()));
        }

        @Override
        public long estimate() {
            return Math.round(copy.shape().estimate(copy.registers(), 0));
        }

        @Override
        public OptionalLong exact() {
            return copy.exact();
        }
    }
}
