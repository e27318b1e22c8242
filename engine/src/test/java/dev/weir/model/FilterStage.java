package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import java.time.Duration;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the rows whose V is below a limit, if there is one, and rounds T down to a bucket and then moves it. */
final class FilterStage extends Stage {
    private static final long BUCKETS_ORIGIN = LocalDate.of(2000, 1, 3).toEpochDay() * Grid.DAY;

    private final Stage input;
    private final Long limit;
    private final long bucket;
    private final long shift;

    FilterStage(Stage input, Long limit, long bucket, long shift) {
        this.input = input;
        this.limit = limit;
        this.bucket = bucket;
        this.shift = shift;
    }

    @Override
    List<Stage> inputs() {
        return List.of(input);
    }

    @Override
    List<Column> timeColumns() {
        return input.timeColumns();
    }

    @Override
    Clause clause() {
        return Clause.WHERE;
    }

    @Override
    Draft draft(Views views) {
        Draft draft = views.after(input, Clause.FROM);
        if (limit != null) {
            draft.builder().where(draft.columns().get(Column.V).lessThan(Expressions.literal(limit)));
        }
        Map<Column, Expr> columns = new EnumMap<>(draft.columns());
        Expr.OfTimestamp time = (Expr.OfTimestamp) columns.get(Column.T);
        columns.put(Column.T, moved(bucket == 1 ? time : time.bucket(Duration.ofNanos(bucket)), shift));
        return new Draft(draft.builder(), columns);
    }

    @Override
    void use(DataflowModel model, Use use) {
        model.use(input, limit == null ? use : use.and(List.of(Column.V), false, true));
    }

    @Override
    History history(DataflowModel model) {
        History before = model.history(input);
        List<Fact> kept = before.facts().stream()
                .filter(fact -> limit == null
                        || (!model.rejects.judge(fact, new Use(List.of(Column.V), false, false))
                                && fact.get(Column.V) instanceof Long v
                                && v < limit))
                .map(fact -> fact.with(Column.each(column -> column == Column.T && fact.get(column) instanceof Long time
                        ? (Object) move(time)
                        : fact.get(column))))
                .toList();
        Map<Column, long[]> watermarks = new HashMap<>(before.watermarks());
        watermarks.computeIfPresent(Column.T, (column, old) -> before.watermarks(column, this::move));
        return new History(kept, watermarks);
    }

    private long move(long time) {
        return bucketOf(time, bucket) + shift;
    }

    static long bucketOf(long time, long width) {
        return time - Math.floorMod(time - BUCKETS_ORIGIN, width);
    }

    @Override
    public String toString() {
        return "filter(" + input + (limit == null ? "" : ", V < " + limit) + ", T by " + bucket + " + " + shift + ")";
    }
}
