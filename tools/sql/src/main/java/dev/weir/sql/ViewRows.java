package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.sql.Value.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a view. A reader gets each as the view has it, so what the reader needs of an untyped column reaches
 * the input. The engine's view selects just the forms of the columns that were asked for in the last pass.
 */
final class ViewRows implements Rows {
    private record Slot(int column, ViewColumn.Form form) {}

    private record Need(int column, Reading reading) {}

    private record Clue(String column, TimeClue clue) {}

    final Table.View view;
    private final List<Selection> branches;
    private final Selection first;
    private final Coercions as;
    private final List<String> columns;
    private final Openness openness;
    /** The streams whose columns reach this view through stars. */
    private final Set<Rows> passedStreams = new LinkedHashSet<>();

    private final Map<String, Integer> unlisted = new HashMap<>();
    // Each clue and need is passed on once, since views that read a view twice would double them at every step.
    private final Set<Clue> clues = new HashSet<>();
    private final Set<Need> needs = new HashSet<>();

    private final Map<Slot, Integer> slots = new LinkedHashMap<>();
    private final Map<Integer, ViewColumn> compiled = new HashMap<>();
    private List<Planner> planners = List.of();
    private int firstSlot;
    private @Nullable Relation relation;

    ViewRows(Table.View view, List<Selection> branches, Coercions as) {
        this.view = view;
        this.branches = branches;
        this.as = as;
        first = branches.get(0);
        columns = headings(first);
        openness = Scope.openness(first.passedSides);
        for (Scope side : first.passedSides) {
            passedStreams.addAll(side.rows instanceof ViewRows inner ? inner.passedStreams : Set.of(side.rows));
        }
        branches.forEach(this::checkColumns);
    }

    private static List<String> headings(Selection branch) {
        return branch.items.stream().map(Select.Item::name).toList();
    }

    private void checkColumns(Selection branch) {
        if (branch.items.size() != columns.size()) {
            throw new SqlException("the parts of a UNION ALL select as many columns each, not " + columns.size()
                    + " and " + branch.items.size() + "; add NULL for those that one lacks");
        }
        if ((selectsAllOfJson(first) || selectsAllOfJson(branch))
                && !headings(branch).equals(columns)) {
            throw new SqlException(
                    "UNION ALL pairs columns by their places, and JSON fields have none; list them in place of *");
        }
    }

    private static boolean selectsAllOfJson(Selection branch) {
        return branch.select.items().stream()
                .anyMatch(item -> item.term() instanceof Term.Star star
                        && Scope.openness(branch.scope.sidesOf(star)) == Openness.JSON);
    }

    /** Goes over its SELECTs once more, and forgets what was asked of it. */
    void startPass(Function<Selection, Planner> planning) {
        slots.clear();
        needs.clear();
        plan(planning);
        IntStream.range(0, columns.size())
                .filter(index -> !first.isPassed(index))
                .forEach(index -> value(index, null));
    }

    /** Builds the engine's view, after those that it reads. */
    void build(Function<Selection, Planner> planning) {
        plan(planning);
        // A star passes the time columns on even if no reader names them, since first() and last() need them.
        List<Expr> times = planners.get(0).timesOf(first.passedSides);
        firstSlot = times.size();
        List<Query> parts = new ArrayList<>();
        for (Planner planner : planners) {
            List<Expr> selected = new ArrayList<>(times);
            for (Slot slot : slots.keySet()) {
                selected.add(
                        column(slot.column).exprs(slot.form).get(parts.size()).as(name(slot)));
            }
            parts.add(
                    planner.buildView(selected.isEmpty() ? List.of(Expressions.literal(true)) : selected, view.name()));
        }
        relation = parts.size() == 1
                ? parts.get(0).as(view.name())
                : Relation.unionAll(
                        view.name(),
                        parts.get(0),
                        parts.subList(1, parts.size()).toArray(Query[]::new));
    }

    private void plan(Function<Selection, Planner> planning) {
        compiled.clear();
        planners = branches.stream().map(planning).toList();
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public Openness openness() {
        return openness;
    }

    @Override
    public boolean knows(String name) {
        return find(name).length > 0 || passedStreams.stream().anyMatch(stream -> stream.knows(name));
    }

    /** A JSON field matches only exactly. */
    private int[] find(String name) {
        return IntStream.of(Names.matching(name, columns))
                .filter(index -> columns.get(index).equals(name) || !isOpenEnded() || !first.isPassed(index))
                .toArray();
    }

    @Override
    public int indexOf(String name) {
        int[] found = find(name);
        if (found.length > 1) {
            throw new SqlException(Names.quoted(name) + " matches columns " + (found[0] + 1) + " and " + (found[1] + 1)
                    + " of " + view.name() + "; list its columns, and give each a name of its own with AS");
        } else if (found.length == 1) {
            return found[0];
        }
        boolean isClock = name.equalsIgnoreCase(StreamRows.PROCESSING_TIME) && !passedStreams.isEmpty();
        if (!isOpenEnded() && !knows(name) && !isClock) {
            throw Rows.unknown(name, columns);
        }
        return unlisted.computeIfAbsent(name, first::passOn);
    }

    @Override
    public void nameTime(String name, TimeClue clue) {
        if (!clues.add(new Clue(name, clue))) {
            return;
        }
        if (find(name).length == 0 && !first.passedSides.isEmpty()) {
            first.scope.nameTimeAmong(first.passedSides, name, clue);
        } else {
            int index = indexOf(name);
            branches.forEach(branch -> branch.nameTimeOfItem(index, clue));
        }
    }

    /** Only the engine can tell, so this assumes true until the view is built. */
    @Override
    public boolean hasTime() {
        return relation == null || !relation.timeColumns().isEmpty();
    }

    @Override
    public Relation relation() {
        return Objects.requireNonNull(relation);
    }

    @Override
    public Value value(int index, @Nullable List<Expr> handles) {
        ViewColumn column = column(index);
        return column.forReader(
                form -> {
                    Slot slot = new Slot(index, form);
                    int place = slots.computeIfAbsent(slot, added -> slots.size());
                    return handles == null ? column.standIn(form, name(slot)) : handles.get(firstSlot + place);
                },
                reading -> {
                    if (needs.add(new Need(index, reading))) {
                        column.need(reading);
                    }
                });
    }

    private ViewColumn column(int index) {
        return compiled.computeIfAbsent(
                index,
                absent -> new ViewColumn(
                        planners.stream().map(planner -> planner.item(index)).toList(),
                        branches.stream().anyMatch(branch -> branch.select.aggregates()),
                        as));
    }

    private String name(Slot slot) {
        return first.items.get(slot.column).name() + slot.form.suffix;
    }
}
