package dev.weir.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Draws histograms of nanoseconds as percentile curves, on logarithmic axes. */
final class PercentilePlot {
    private static final List<String> PERCENTILES = List.of("0%", "90%", "99%", "99.9%", "99.99%");
    private static final List<String> DECADES = List.of("100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms");
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555", "#999999");

    private final StringBuilder svg = new StringBuilder();

    private PercentilePlot() {}

    static String svg(String title, Map<String, Histogram> curves) {
        PercentilePlot plot = new PercentilePlot();
        plot.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 380' font-family='sans-serif' font-size='12'>");
        plot.add("<rect width='760' height='380' fill='white'/><text x='70' y='24' font-size='15'>%s</text>", title);
        plot.addGrid();
        int index = 0;
        for (Map.Entry<String, Histogram> curve : curves.entrySet()) {
            plot.addCurve(curve.getKey(), curve.getValue(), index++);
        }
        plot.add("</svg>");
        return plot.svg.toString();
    }

    private void addGrid() {
        for (int nines = 0; nines < PERCENTILES.size(); nines++) {
            add(
                    "<path d='M%1$.0f 40V340' stroke='#ddd'/><text x='%1$.0f' y='358' text-anchor='middle'>%2$s</text>",
                    x(nines), PERCENTILES.get(nines));
        }
        for (int decade = 0; decade < DECADES.size(); decade++) {
            add(
                    "<path d='M70 %1$.0fH570' stroke='#ddd'/><text x='62' y='%1$.0f' dy='4' text-anchor='end'>%2$s</text>",
                    y(100 * Math.pow(10, decade)), DECADES.get(decade));
        }
    }

    private void addCurve(String name, Histogram nanos, int index) {
        StringBuilder points = new StringBuilder();
        for (int step = 0; step <= 80; step++) {
            double nines = step / 20.0;
            points.append(String.format(Locale.ROOT, "%.0f,%.0f ", x(nines), y((double)
                    nanos.getValueAtPercentile(100 - 100 / Math.pow(10, nines)))));
        }
        add(
                "<polyline points='%1$s' fill='none' stroke='%2$s' stroke-width='2'/><text x='590' y='%3$d' fill='%2$s'>%4$s</text>",
                points, COLOURS.get(index), 60 + 20 * index, name);
    }

    private static double x(double nines) {
        return 70 + 125 * nines;
    }

    private static double y(double nanos) {
        return 340 - 50 * Math.max(0, Math.min(DECADES.size() - 1, Math.log10(nanos / 100)));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
