package dev.weir.model;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Query;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Groups rows, by K or not, until a time column's watermark closes them. T and U become the bounds of the group. */
abstract class GroupStage extends Stage {
    /** The rows of one group, which is given at that moment. */
    record Group(long start, long end, List<Fact> rows, int moment) {}

    /** How the rows are grouped and summed up, whatever the kind of window. */
    record Settings(Stage input, Column time, boolean keyed, boolean takesFirst) {}

    final Column time;

    private final Settings settings;

    GroupStage(Settings settings) {
        this.settings = settings;
        time = settings.time;
    }

    /** Adds the window to the query, and returns the expressions for T and U. */
    abstract List<Expr> window(Query.Builder builder, Map<Column, Expr> columns);

    /** The groups of one key's rows. It rejects those that are late. */
    abstract List<Group> groups(List<Fact> rows, History before, DataflowModel model);

    abstract Map<Column, long[]> watermarks(History before);

    @Override
    final List<Stage> inputs() {
        return List.of(settings.input);
    }

    @Override
    List<Column> timeColumns() {
        return Column.TIMES;
    }

    @Override
    final boolean waits() {
        return true;
    }

    @Override
    final Clause clause() {
        return Clause.GROUP_BY;
    }

    @Override
    final Draft draft(Views views) {
        Draft draft = views.after(settings.input, Clause.DEDUP);
        Map<Column, Expr> in = draft.columns();
        List<Expr> bounds = window(draft.builder().time((Expr.OfTimestamp) in.get(time)), in);
        if (settings.keyed) {
            draft.builder().groupBy(in.get(Column.K));
        }
        return new Draft(draft.builder(), Column.each(column -> switch (column) {
            case T, U -> bounds.get(Column.ALL.indexOf(column));
            case K -> settings.keyed ? in.get(column) : Aggregates.max(in.get(column));
            case V -> Aggregates.max(in.get(column));
            case P -> Aggregates.sum((Expr.OfDecimal) in.get(column));
            case A -> settings.takesFirst ? Aggregates.first(in.get(column)) : Aggregates.min(in.get(column));
            case B -> Aggregates.count();
        }));
    }

    final Use needs() {
        return new Use(List.of(time, Column.K, Column.V, Column.P, Column.A), true, false);
    }

    @Override
    final void use(DataflowModel model, Use use) {
        model.use(settings.input, needs());
    }

    @Override
    final History history(DataflowModel model) {
        History before = model.history(settings.input);
        Map<Optional<Object>, List<Fact>> byKey = before.facts().stream()
                .filter(fact -> !model.rejects.judge(fact, needs()))
                .collect(
                        Collectors.groupingBy(fact -> Optional.ofNullable(settings.keyed ? fact.get(Column.K) : null)));
        List<Fact> rows = byKey.values().stream()
                .flatMap(ofKey -> groups(ofKey, before, model).stream())
                .map(this::row)
                .toList();
        return new History(rows, watermarks(before));
    }

    private Fact row(Group group) {
        return Fact.made(group.moment, Column.each(column -> switch (column) {
            case T -> (Object) group.start;
            case U -> (Object) group.end;
            case K ->
                values(group, column, String.class)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
            case V ->
                values(group, column, Long.class).max(Comparator.naturalOrder()).orElse(null);
            case P ->
                values(group, column, BigDecimal.class).reduce(BigDecimal::add).orElse(null);
            case A ->
                settings.takesFirst
                        ? first(group)
                        : values(group, column, Long.class)
                                .min(Comparator.naturalOrder())
                                .orElse(null);
            case B -> (Object) (long) group.rows.size();
        }));
    }

    private Object first(Group group) {
        Fact first = Fact.first(
                group.rows.stream().filter(fact -> fact.get(Column.A) != null).toList(),
                Comparator.<Fact>comparingLong(fact -> fact.time(time)).thenComparingInt(Fact::moment));
        return first == null ? null : first.get(Column.A);
    }

    private static <X> Stream<X> values(Group group, Column column, Class<X> type) {
        return group.rows.stream()
                .map(fact -> fact.get(column))
                .filter(Objects::nonNull)
                .map(type::cast);
    }

    final String describe(String window) {
        return window + "(" + settings.input + ", by " + time + (settings.keyed ? ", K" : "")
                + (settings.takesFirst ? ", first" : "") + ")";
    }
}
