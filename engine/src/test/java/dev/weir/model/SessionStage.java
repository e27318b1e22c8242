package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Reject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sessions. Only their end is a time column. */
final class SessionStage extends GroupStage {
    private final long gap;

    SessionStage(Settings settings, long gap) {
        super(settings);
        this.gap = gap;
    }

    @Override
    List<Column> timeColumns() {
        return List.of(Column.U);
    }

    @Override
    List<Expr> window(Query.Builder builder, Map<Column, Expr> columns) {
        builder.sessions(Duration.ofNanos(gap));
        return List.of(Expressions.windowStart(), Expressions.windowEnd());
    }

    @Override
    List<Group> groups(List<Fact> rows, History before, DataflowModel model) {
        List<Group> sessions = new ArrayList<>();
        for (Fact row : rows) {
            long at = row.time(time);
            Predicate<Group> isOpen = session -> session.moment() >= row.moment();
            boolean inside =
                    sessions.stream().filter(isOpen).anyMatch(open -> open.start() <= at && at <= open.end() + gap);
            if (!inside
                    && (before.watermark(time, row.moment() - 1) > at + gap
                            || sessions.stream()
                                    .filter(isOpen.negate())
                                    .anyMatch(closed -> at <= closed.end() + gap))) {
                if (rows.stream().anyMatch(other -> other.moment() == row.moment() && other.time(time) != at)) {
                    throw new Unspecified("whether a late row comes before another of its moment that would save it");
                }
                model.rejects.add(row, Reject.Reason.LATE);
                continue;
            }
            List<Group> joined = sessions.stream()
                    .filter(isOpen)
                    .filter(open -> open.start() - gap <= at && at <= open.end() + gap)
                    .toList();
            List<Fact> all = Stream.concat(joined.stream().flatMap(open -> open.rows().stream()), Stream.of(row))
                    .toList();
            LongSummaryStatistics times =
                    all.stream().mapToLong(fact -> fact.time(time)).summaryStatistics();
            sessions.removeAll(joined);
            sessions.add(new Group(times.getMin(), times.getMax(), all, before.passes(time, times.getMax() + gap, 0)));
        }
        return sessions;
    }

    @Override
    Map<Column, long[]> watermarks(History before) {
        return Map.of(Column.U, before.watermarks(time, watermark -> watermark - gap));
    }

    @Override
    public String toString() {
        return describe("sessions " + gap);
    }
}
