package dev.weir.compatibility;

import dev.weir.ExactlyOnceSink;
import dev.weir.Expr;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one query gives, as lines that hide no difference: not a decimal's scale, nor a double's last bit. */
final class Transcript {
    private static final String REJECTS = "== rejects";
    private static final String COUNTS = "== counts";

    final Lines<Row> rows;
    final Lines<Reject> rejects = new Lines<>(Transcript::line);
    String counts = "";

    private final String name;
    private final Query query;

    Transcript(String name, Query query) {
        this.name = name;
        this.query = query;
        rows = new Lines<>(this::line);
    }

    static List<Transcript> blank(Sample sample) {
        return sample.queries().entrySet().stream()
                .map(query -> new Transcript(query.getKey(), query.getValue()))
                .toList();
    }

    String name() {
        return name;
    }

    void attach(Weir.Builder engine, boolean exactlyOnce) {
        engine.query(name, query, exactlyOnce ? rows : rows.plain(), exactlyOnce ? rejects : rejects.plain());
    }

    void count(Metrics metrics) {
        Metrics.OfQuery of = metrics.queries().stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow();
        counts = "events " + of.events() + ", rows " + of.rows() + ", late " + of.late() + ", partly late "
                + of.partlyLate() + ", duplicates " + of.duplicates() + ", future " + of.future() + ", rejected "
                + of.rejected() + ", windows closed " + of.windowsClosed();
    }

    void write(Sample sample) throws IOException {
        Files.write(
                file(sample),
                Stream.of(rows.lines, List.of(REJECTS), rejects.lines, List.of(COUNTS, counts))
                        .flatMap(List::stream)
                        .toList());
    }

    /** The transcript of the same query that the release wrote. */
    Transcript stored(Sample sample) throws IOException {
        List<String> lines = Files.readAllLines(file(sample));
        Transcript stored = new Transcript(name, query);
        stored.rows.lines.addAll(lines.subList(0, lines.indexOf(REJECTS)));
        stored.rejects.lines.addAll(lines.subList(lines.indexOf(REJECTS) + 1, lines.indexOf(COUNTS)));
        stored.counts = lines.get(lines.indexOf(COUNTS) + 1);
        return stored;
    }

    private Path file(Sample sample) {
        return sample.folder().resolve(name + ".txt");
    }

    private String line(Row row) {
        return row.number() + " " + row.change() + " " + time(row.windowStart()) + ".." + time(row.windowEnd()) + " "
                + values(query.keys(), row) + " " + values(query.columns(), row);
    }

    /** The engine's own words may change, so only a detail that the source gave is kept. */
    private static String line(Reject reject) {
        return reject.number() + " " + reject.reason() + " " + reject.source() + ":" + reject.line() + " <"
                + reject.context() + "> <" + reject.raw() + "> " + reject.lateBy()
                + (reject.reason() == Reject.Reason.MALFORMED ? " " + reject.detail() : "");
    }

    /** In seconds since the feed's start. */
    private static String time(long nanos) {
        return nanos == Long.MIN_VALUE || nanos == Long.MAX_VALUE
                ? ""
                : BigDecimal.valueOf(nanos - Feed.START, 9).stripTrailingZeros().toPlainString();
    }

    private static List<String> values(List<Expr> columns, Row row) {
        return columns.stream()
                .map(row::value)
                .map(value -> value instanceof String text ? "'" + text + "'" : text(value))
                .toList();
    }

    /** Java's versions print some doubles differently, but agree on their hexadecimal form. */
    private static String text(@Nullable Object value) {
        return value instanceof Double real ? Double.toHexString(real) : String.valueOf(value);
    }

    /** The lines of one sink. A line such as {@code -- KILL 57} gives the number that it had committed at that moment. */
    static final class Lines<T> implements ExactlyOnceSink<T> {
        private static final String MARK = "-- ";

        final List<String> lines = new ArrayList<>();

        private final Function<T, String> render;
        private long committed;

        Lines(Function<T, String> render) {
            this.render = render;
        }

        @Override
        public void accept(T item) {
            lines.add(render.apply(item));
        }

        @Override
        public void beginTable() {
            lines.add("table");
        }

        @Override
        public long committed() {
            return committed;
        }

        @Override
        public void commit(long number) {
            committed = number;
        }

        Sink<T> plain() {
            return new Sink<>() {
                @Override
                public void accept(T item) {
                    Lines.this.accept(item);
                }

                @Override
                public void beginTable() {
                    Lines.this.beginTable();
                }
            };
        }

        void mark(Moment moment) {
            lines.add(MARK + moment + " " + committed);
        }

        long numberAt(Moment moment) {
            return Long.parseLong(lines.get(indexOf(moment)).substring((MARK + moment + " ").length()));
        }

        List<String> between(Moment from, Moment to) {
            return lines.subList(indexOf(from), indexOf(to)).stream()
                    .filter(line -> !line.startsWith(MARK))
                    .toList();
        }

        private int indexOf(Moment moment) {
            return lines.indexOf(lines.stream()
                    .filter(line -> line.startsWith(MARK + moment + " "))
                    .findAny()
                    .orElseThrow());
        }
    }
}
