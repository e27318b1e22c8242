package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Reject;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Bars. Only their end is a time column. */
final class BarStage extends GroupStage {
    private final Column amount;
    private final BigDecimal size;
    private final Long forgetAfter;

    /** With a null amount each row counts as 1, and with a null {@code forgetAfter} silence closes no bar. */
    BarStage(Settings settings, Column amount, BigDecimal size, Long forgetAfter) {
        super(settings);
        this.amount = amount;
        this.size = size;
        this.forgetAfter = forgetAfter;
    }

    @Override
    List<Column> timeColumns() {
        return List.of(Column.U);
    }

    @Override
    List<Expr> window(Query.Builder builder, Map<Column, Expr> columns) {
        builder.bars(amount == null ? Expressions.literal(1) : (Expr.OfNumber) columns.get(amount), size);
        if (forgetAfter != null) {
            builder.forgetAfter(Duration.ofNanos(forgetAfter));
        }
        return List.of(Expressions.windowStart(), Expressions.windowEnd());
    }

    @Override
    List<Group> groups(List<Fact> rows, History before, DataflowModel model) {
        rows.stream().filter(Fact::behind).forEach(row -> model.rejects.add(row, Reject.Reason.LATE));
        List<Fact> sorted = Fact.sorted(
                rows.stream().filter(row -> !row.behind()).toList(), Comparator.comparingLong(row -> row.time(time)));
        List<Group> bars = new ArrayList<>();
        for (int from = 0, to = 1; to <= sorted.size(); to++) {
            List<Fact> bar = sorted.subList(from, to);
            long start = bar.get(0).time(time);
            Fact last = sorted.get(to - 1);
            long end = last.time(time);
            if (bar.stream()
                            .map(this::amountOf)
                            .reduce(BigDecimal.ZERO, BigDecimal::add)
                            .compareTo(size)
                    >= 0) {
                bars.add(new Group(start, end, bar, before.reaches(time, end, last.moment())));
            } else if (forgetAfter != null
                    && (to < sorted.size() ? sorted.get(to).time(time) : finish(before, model)) > end + forgetAfter) {
                bars.add(new Group(start, end, bar, before.passes(time, end + forgetAfter, 0)));
            } else if (to == sorted.size()) {
                bars.add(new Group(start, finish(before, model), bar, before.reaches(time, History.PLUS_INFINITY, 0)));
            } else {
                continue;
            }
            from = to;
        }
        return bars;
    }

    private BigDecimal amountOf(Fact row) {
        if (amount == null) {
            return BigDecimal.ONE;
        }
        return row.get(amount) == null ? BigDecimal.ZERO : Value.exact(row.get(amount));
    }

    /** The stream's greatest time, unless a bar that ended there would end before a row or behind a watermark. */
    private long finish(History before, DataflowModel model) {
        List<Stage> streams = streamsOf(this).distinct().toList();
        if (streams.size() > 1) {
            throw new Unspecified("at which stream's greatest time an unfinished bar ends");
        }
        History stream = model.history(streams.get(0));
        LongStream events = stream.facts().stream()
                .filter(event -> event.get(Column.T) instanceof Long)
                .mapToLong(event -> event.time(Column.T));
        LongStream rows = before.facts().stream()
                .filter(row -> Rejects.verdict(row, needs()).isEmpty() && !row.behind())
                .mapToLong(row -> row.time(time));
        LongStream watermarks =
                Arrays.stream(before.watermarks().get(time)).filter(watermark -> watermark != History.PLUS_INFINITY);
        long finish = LongStream.concat(events, LongStream.concat(rows, watermarks))
                .max()
                .orElseThrow();
        if (inputs().get(0).waits()
                && Arrays.stream(stream.watermarks().get(Column.T))
                        .anyMatch(watermark -> finish < watermark && watermark < History.PLUS_INFINITY)) {
            throw new Unspecified("which watermarks a step that held rows back passes on as its input ends");
        }
        return finish;
    }

    private static Stream<Stage> streamsOf(Stage stage) {
        return stage instanceof StreamStage source && !source.feed.stream().isLookupTable()
                ? Stream.of(stage)
                : stage.inputs().stream().flatMap(BarStage::streamsOf);
    }

    @Override
    Map<Column, long[]> watermarks(History before) {
        return Map.of(
                Column.U, before.watermarks(time, watermark -> watermark - (forgetAfter == null ? 0 : forgetAfter)));
    }

    @Override
    boolean remembersKeys() {
        return forgetAfter == null || super.remembersKeys();
    }

    @Override
    public String toString() {
        return describe("bars of " + size + " " + (amount == null ? "rows" : amount)
                + (forgetAfter == null ? "" : " forgetting after " + forgetAfter));
    }
}
