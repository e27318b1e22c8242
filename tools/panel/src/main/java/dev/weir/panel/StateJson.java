package dev.weir.panel;

import dev.weir.Expr;
import dev.weir.Metrics;
import dev.weir.Picture;
import dev.weir.Query;
import dev.weir.Row;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that the page shows of one query, in the shape that its {@code types.js} describes. Times are milliseconds. */
final class StateJson {
    private static final int MOST_REGISTERS = 1024;

    private final Query query;

    private StateJson(Query query) {
        this.query = query;
    }

    static Response answer(Board board, Request request, @Nullable DemoSettings demo) throws IOException {
        List<String> names = board.queryNames();
        String name = request.first("query").orElse(names.get(0));
        StateJson writer = new StateJson(board.query(name));
        long after = request.first("engine").filter(board.id::equals).isPresent()
                ? request.number("after", 0, Long.MAX_VALUE, 0)
                : 0;
        Json state = new Json()
                .put("engine", board.id)
                .put("status", !board.weir.isRunning() ? "stopped" : board.weir.hasEnded() ? "ended" : "live")
                .put("queries", names)
                .put("query", name)
                .put("demo", demo == null ? null : demo.toJson());
        // Requests share pictures, whose rows are for one thread at a time.
        synchronized (board) {
            Picture picture = board.picture(name);
            List<String> key = request.all("key");
            writer.putShape(state, picture);
            writer.putStream(state, picture, after);
            writer.putKey(
                    state,
                    key.isEmpty() ? Board.Followed.in(picture) : board.follow(name, Cells.key(writer.query, key)));
            putFigures(state, board.weir.metrics(), name, picture);
        }
        return state.toResponse();
    }

    private void putShape(Json state, Picture picture) {
        Instant present = Instant.EPOCH.plusNanos(picture.watermark().orElse(picture.clock()));
        state.put("columns", query.columns().stream().map(Expr::name).toList())
                .put(
                        "numeric",
                        query.columns().stream()
                                .map(Expr.OfNumber.class::isInstance)
                                .toList())
                .put("keyNames", query.keys().stream().map(Expr::name).toList())
                .put("windowed", query.isWindowed())
                .put("mode", lower(query.mode()))
                .put("zoneOffset", query.zone().getRules().getOffset(present).getTotalSeconds() * 1000L);
    }

    private void putStream(Json state, Picture picture, long after) {
        state.put("clock", millis(picture.clock()))
                .put("watermark", millis(picture.watermark()))
                .put(
                        "arrivals",
                        picture.arrivals().stream()
                                .filter(arrival -> arrival.number() > after)
                                .map(StateJson::arrival)
                                .toList())
                .put(
                        "windows",
                        picture.windows().stream().map(StateJson::window).toList())
                .put("rows", picture.rows().stream().map(this::row).toList());
    }

    private void putKey(Json state, Board.Followed followed) {
        Picture picture = followed.picture();
        state.put(
                        "key",
                        picture.key()
                                .map(key -> key.stream().map(this::text).toList())
                                .orElse(null))
                .put("series", followed.rows().stream().map(this::point).toList())
                .put("sketch", picture.sketch().map(StateJson::sketch).orElse(null));
    }

    private static void putFigures(Json state, Metrics metrics, String name, Picture picture) {
        Metrics.OfQuery figures = metrics.queries().stream()
                .filter(query -> query.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.NOT_FOUND, "the query '" + name + "' has been dropped"));
        Json totals = new Json()
                .put("measuredAt", millis(System.nanoTime()))
                .put("events", figures.events())
                .put("rows", figures.rows())
                .put("windowsClosed", figures.windowsClosed())
                .put("late", figures.late())
                .put("partlyLate", figures.partlyLate())
                .put("rejected", figures.rejected())
                .put("duplicates", figures.duplicates())
                .put("delayToKeepAll", millis(figures.delayToKeepAll().toNanos()))
                .put("lag", figures.lag())
                .put("future", figures.future())
                .put("keys", figures.keys())
                .put("distinctKeys", picture.keys().isPresent() ? picture.keys().getAsLong() : null)
                .put("stateBytes", figures.stateBytes())
                .put("journalBytes", metrics.journalBytes())
                .put("p50", latency(picture, 0.5))
                .put("p99", latency(picture, 0.99))
                .put("p999", latency(picture, 0.999));
        state.put("totals", totals)
                .put("graph", GraphJson.of(metrics))
                .put("slowest", picture.slowestSource().orElse(null))
                .put(
                        "sources",
                        metrics.sources().stream().map(StateJson::source).toList());
    }

    private static @Nullable Double latency(Picture picture, double quantile) {
        return picture.latency(quantile).map(time -> millis(time.toNanos())).orElse(null);
    }

    private static Json source(Metrics.OfSource source) {
        return new Json()
                .put("name", source.name())
                .put("stream", source.stream())
                .put("events", source.events())
                .put("watermark", millis(source.watermark()))
                .put("status", source.hasEnded() ? "ended" : source.isIdle() ? "idle" : "active");
    }

    private static Json arrival(Picture.Arrival arrival) {
        return new Json()
                .put("number", arrival.number())
                .put("time", millis(arrival.time()))
                .put("at", millis(arrival.committedAt()))
                .put("watermark", millis(arrival.watermark()))
                .put("fate", lower(arrival.fate()));
    }

    private static Json window(Picture.Window window) {
        return new Json()
                .put("start", millis(window.start()))
                .put("end", millis(window.end()))
                .put("events", window.events())
                .put("late", window.late())
                .put("open", window.isOpen())
                .put("whole", window.isWhole());
    }

    private Json row(Row row) {
        return new Json()
                .put("number", row.number())
                .put("change", lower(row.change()))
                .put("cells", texts(row, query.columns()))
                .put("key", texts(row, query.keys()));
    }

    private List<String> texts(Row row, List<Expr> columns) {
        return columns.stream()
                .map(column -> Cells.text(row, column, query.zone()))
                .toList();
    }

    private String text(@Nullable Object value) {
        return Cells.text(value, query.zone());
    }

    private Json point(Row row) {
        List<Expr> numbers =
                query.columns().stream().filter(Expr.OfNumber.class::isInstance).toList();
        List<Object> values = numbers.stream()
                .map(column -> Objects.requireNonNullElse(row.value(column), Double.NaN))
                .toList();
        return new Json()
                .put("x", query.isWindowed() ? millis(row.windowStart()) : (double) row.number())
                .put("end", query.isWindowed() ? millis(row.windowEnd()) : null)
                .put("values", values)
                .put("texts", texts(row, numbers));
    }

    private static Json sketch(Picture.Sketch sketch) {
        int shown = Math.min(MOST_REGISTERS, 1 << sketch.precision());
        return new Json()
                .put("start", millis(sketch.start()))
                .put("end", millis(sketch.end()))
                .put("precision", sketch.precision())
                .put(
                        "registers",
                        IntStream.range(0, shown).map(sketch::register).boxed().toList())
                .put("estimate", sketch.estimate())
                .put("exact", sketch.exact().isPresent() ? sketch.exact().getAsLong() : null);
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static @Nullable Double millis(OptionalLong nanos) {
        return nanos.isPresent() ? millis(nanos.getAsLong()) : null;
    }

    /** In two steps, so that a whole number of milliseconds stays one. */
    private static double millis(long nanos) {
        long whole = nanos / 1_000_000;
        return whole + (nanos % 1_000_000) / 1e6;
    }
}
