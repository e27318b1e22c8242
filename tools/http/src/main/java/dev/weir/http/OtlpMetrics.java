package dev.weir.http;

import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.DataPointFlags;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.metrics.v1.ScopeMetrics;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns OpenTelemetry's metrics into records, with the names and labels that Prometheus would give them. */
final class OtlpMetrics {
    private final Records records;

    // These describe the current point.
    private SortedMap<String, Object> outer = new TreeMap<>();
    private SortedMap<String, Object> labels = outer;
    private String name = "";
    private long timeNanos;

    OtlpMetrics(Records records) {
        this.records = records;
    }

    void add(ExportMetricsServiceRequest request) throws IOException {
        for (ResourceMetrics resource : request.getResourceMetricsList()) {
            for (ScopeMetrics scope : resource.getScopeMetricsList()) {
                outer = Attributes.of(resource.getResource(), scope.getScope());
                for (Metric metric : scope.getMetricsList()) {
                    add(metric);
                }
            }
        }
    }

    private void add(Metric metric) throws IOException {
        name = metric.getName();
        for (NumberDataPoint point : metric.hasSum()
                ? metric.getSum().getDataPointsList()
                : metric.getGauge().getDataPointsList()) {
            addNumber(point);
        }
        for (HistogramDataPoint point : metric.getHistogram().getDataPointsList()) {
            addHistogram(point);
        }
        for (ExponentialHistogramDataPoint point :
                metric.getExponentialHistogram().getDataPointsList()) {
            addExponential(point);
        }
        for (SummaryDataPoint point : metric.getSummary().getDataPointsList()) {
            addSummary(point);
        }
    }

    /** Starts a point, and returns false if it has no values to add: it is invalid, or only marks its series' end. */
    private boolean begin(List<KeyValue> attributes, long time, int flags, @Nullable String flaw) throws IOException {
        labels = Attributes.plus(outer, attributes);
        timeNanos = time;
        if ((flags & DataPointFlags.DATA_POINT_FLAGS_NO_RECORDED_VALUE_MASK_VALUE) != 0) {
            return false;
        }
        if (time > 0 && flaw == null) {
            return true;
        }
        records.noteInvalid("a point of " + name + " " + Objects.requireNonNullElse(flaw, "has no time"));
        records.addPoint(name, null, null, labels);
        return false;
    }

    private void addNumber(NumberDataPoint point) throws IOException {
        if (begin(
                point.getAttributesList(),
                point.getTimeUnixNano(),
                point.getFlags(),
                point.hasAsInt() || point.hasAsDouble() ? null : "has no value")) {
            if (point.hasAsInt()) {
                records.addPoint(name, timeNanos, point.getAsInt(), labels);
            } else {
                records.addPoint(name, timeNanos, point.getAsDouble(), labels);
            }
        }
    }

    private void addHistogram(HistogramDataPoint point) throws IOException {
        int bounds = point.getExplicitBoundsCount();
        boolean fits = point.getBucketCountsCount() == bounds + 1 || point.getBucketCountsCount() + bounds == 0;
        if (begin(
                point.getAttributesList(),
                point.getTimeUnixNano(),
                point.getFlags(),
                fits ? null : "does not have one bucket more than bounds")) {
            long below = 0;
            for (int bucket = 0; bucket < bounds; bucket++) {
                below += point.getBucketCounts(bucket);
                addBucket(point.getExplicitBounds(bucket), below);
            }
            addBucket(Double.POSITIVE_INFINITY, point.getCount());
            addTotals(point.hasSum() ? Double.valueOf(point.getSum()) : null, point.getCount());
        }
    }

    private void addExponential(ExponentialHistogramDataPoint point) throws IOException {
        if (!begin(point.getAttributesList(), point.getTimeUnixNano(), point.getFlags(), null)) {
            return;
        }
        double step = Math.scalb(1.0, -point.getScale());
        long below = 0;
        for (int bucket = point.getNegative().getBucketCountsCount() - 1; bucket >= 0; bucket--) {
            below += point.getNegative().getBucketCounts(bucket);
            addBucket(-Math.pow(2, step * ((long) point.getNegative().getOffset() + bucket)), below);
        }
        below += point.getZeroCount();
        addBucket(point.getZeroThreshold(), below);
        for (int bucket = 0; bucket < point.getPositive().getBucketCountsCount(); bucket++) {
            below += point.getPositive().getBucketCounts(bucket);
            addBucket(Math.pow(2, step * (point.getPositive().getOffset() + 1L + bucket)), below);
        }
        addBucket(Double.POSITIVE_INFINITY, point.getCount());
        addTotals(point.hasSum() ? Double.valueOf(point.getSum()) : null, point.getCount());
    }

    private void addSummary(SummaryDataPoint point) throws IOException {
        if (begin(point.getAttributesList(), point.getTimeUnixNano(), point.getFlags(), null)) {
            for (SummaryDataPoint.ValueAtQuantile each : point.getQuantileValuesList()) {
                records.addPoint(name, timeNanos, each.getValue(), with("quantile", each.getQuantile()));
            }
            addTotals(point.getSum(), point.getCount());
        }
    }

    private void addBucket(double upperBound, long count) throws IOException {
        records.addPoint(name + "_bucket", timeNanos, count, with("le", upperBound));
    }

    private void addTotals(@Nullable Double sum, long count) throws IOException {
        if (sum != null) {
            records.addPoint(name + "_sum", timeNanos, sum, labels);
        }
        records.addPoint(name + "_count", timeNanos, count, labels);
    }

    private SortedMap<String, Object> with(String label, double number) {
        SortedMap<String, Object> all = new TreeMap<>(labels);
        all.put(label, Records.spell(number));
        return all;
    }
}
