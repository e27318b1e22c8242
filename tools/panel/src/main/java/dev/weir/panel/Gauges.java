package dev.weir.panel;

import dev.weir.Expr;
import dev.weir.Row;
import dev.weir.Sink;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sink that keeps each key's newest row, for a panel to serve on {@code /metrics}. A value becomes the gauge {@code NAME_COLUMN}.
 * It holds the 100,000 keys that had a row last, and allocates for each row.
 *
 * <pre>{@code
 * Gauges rates = Gauges.of("rates", List.of(SERVICE), List.of(count().as("requests")));
 * Panel.serve(engine.query("rates", query, rates).start(), 8080).show(rates);
 * }</pre>
 */
public final class Gauges implements Sink<Row> {
    private static final int MOST_KEYS = 100_000;

    private record Newest(long windowEnd, List<@Nullable Double> values) {}

    private final String name;
    private final List<Expr> labels;
    private final List<Expr> values;
    private final List<String> labelNames = new ArrayList<>();
    private Map<List<String>, Newest> shown = new LinkedHashMap<>();

    /** The same map, except while a table is on its way. */
    private Map<List<String>, Newest> filling = shown;

    private Gauges(String name, List<? extends Expr> labels, List<? extends Expr> values) {
        this.name = name;
        this.labels = List.copyOf(labels);
        this.values = List.copyOf(values);
        Set<String> taken = new HashSet<>();
        labels.forEach(label -> labelNames.add(unique(label.name(), taken)));
    }

    /** The labels must tell the query's keys apart. A value is left out where it is no number, no boolean and no time. */
    public static Gauges of(String name, List<? extends Expr> labels, List<? extends Expr> values) {
        return new Gauges(name, labels, values);
    }

    @Override
    public synchronized void accept(Row row) {
        List<String> key = labels.stream().map(label -> spell(row.value(label))).toList();
        Newest known = filling.get(key);
        if (known != null && known.windowEnd > row.windowEnd()) {
            return;
        }
        filling.remove(key);
        if (row.change() != Row.Change.DELETED) {
            List<@Nullable Double> numbers = new ArrayList<>();
            values.forEach(value -> numbers.add(number(row.value(value))));
            filling.put(key, new Newest(row.windowEnd(), numbers));
        }
        if (filling.size() > MOST_KEYS) {
            filling.remove(filling.keySet().iterator().next());
        }
    }

    @Override
    public synchronized void beginTable() {
        filling = new LinkedHashMap<>();
    }

    @Override
    public synchronized void endBatch(long batchId) {
        shown = filling;
    }

    /** @param taken the names of the metrics so far, which it adds to */
    List<MetricSnapshot> snapshots(Set<String> taken) {
        Map<List<String>, Newest> rows;
        synchronized (this) {
            rows = new LinkedHashMap<>(shown);
        }
        List<MetricSnapshot> all = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            GaugeSnapshot.Builder metric = GaugeSnapshot.builder()
                    .name(unique(name + "_" + values.get(i).name(), taken));
            for (Map.Entry<List<String>, Newest> row : rows.entrySet()) {
                Double number = row.getValue().values.get(i);
                if (number != null) {
                    metric.dataPoint(GaugeDataPointSnapshot.builder()
                            .labels(Labels.of(labelNames, row.getKey()))
                            .value(number)
                            .build());
                }
            }
            all.add(metric.build());
        }
        return all;
    }

    /** A name of the letters that every version of Prometheus takes. */
    private static String unique(String wanted, Set<String> taken) {
        String plain = wanted.replaceAll("[^A-Za-z0-9]+", "_").replaceAll("^_|_$", "");
        String base = plain.matches("[A-Za-z].*") ? plain : "x" + plain;
        String free = base;
        for (int copy = 2; !taken.add(free); copy++) {
            free = base + "_" + copy;
        }
        return free;
    }

    private static String spell(@Nullable Object value) {
        return value instanceof BigDecimal decimal
                ? decimal.stripTrailingZeros().toPlainString()
                : Objects.toString(value, "");
    }

    private static @Nullable Double number(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        } else if (value instanceof Boolean truth) {
            return truth ? 1.0 : 0.0;
        } else if (value instanceof Instant time) {
            return time.getEpochSecond() + time.getNano() / 1e9;
        }
        // A column that a query only passes on is text, whatever it holds.
        return value instanceof String text && text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")
                ? Double.valueOf(text)
                : null;
    }
}
