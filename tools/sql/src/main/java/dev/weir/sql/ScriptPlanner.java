package dev.weir.sql;

import dev.weir.sql.Dataflow.Outermost;
import dev.weir.sql.Selection.Role;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Plans a script in four steps. It finds what each SELECT reads. It lets windows and joins name the streams' time
 * columns. It goes over all SELECTs until each input column has the type that its uses need. Then it builds the
 * engine's queries. A view that no query reads takes no part.
 */
final class ScriptPlanner {
    private final Dataflow script;
    private final Inputs inputs;
    private final SqlOptions options;
    private final Locator locator;
    private final IdentityHashMap<Table.View, ViewRows> found = new IdentityHashMap<>();
    /** Each comes after those that it reads. */
    private final List<ViewRows> views = new ArrayList<>();

    private final List<Selection> selections = new ArrayList<>();
    private final Set<String> warnings;

    ScriptPlanner(Dataflow script, List<SqlInput> inputs, SqlOptions options) {
        this.script = script;
        warnings = new LinkedHashSet<>(script.warnings());
        this.options = options;
        this.inputs = new Inputs(inputs, options);
        // A lone SELECT's errors get no position: their cause is often an option, and they name the column anyway.
        locator = script.isSingleSelect() ? script.locator().blank() : script.locator();
    }

    ScriptPlan plan() {
        refuseUnknownQueries();
        List<Selection> outermost = script.queries().stream()
                .map(query -> selection(query.select(), query.isView() ? Role.COPIED_VIEW : Role.RESULT))
                .toList();
        selections.forEach(Selection::nameTimes);
        selections.forEach(Selection::nameOrderTimes);
        // One use can type a column that an earlier use took for text.
        do {
            inputs.all.forEach(StreamRows::startPass);
            views.forEach(view -> locator.run(view.view, () -> view.startPass(branch -> pass(branch, false))));
            outermost.forEach(selection -> pass(selection, false));
        } while (!inputs.all.stream().allMatch(StreamRows::isSettled));

        views.forEach(view -> locator.run(view.view, () -> view.build(branch -> pass(branch, true))));
        List<ScriptPlan.OfQuery> results = new ArrayList<>();
        for (Outermost query : script.queries()) {
            Planner planner = pass(outermost.get(results.size()), true);
            results.add(locator.get(query.select(), () -> planner.buildResult(query)));
        }
        return new ScriptPlan(inputs.plans(), results, hasWindowWithinDay(), List.copyOf(warnings));
    }

    private void refuseUnknownQueries() {
        List<String> names =
                script.queries().stream().map(query -> query.target().name()).toList();
        for (String configured : options.configurationByName.keySet()) {
            if (!names.contains(configured)) {
                throw new SqlException(
                        "the options configure a query named '" + configured + "', and the script has only " + names);
            }
        }
    }

    private Planner pass(Selection selection, boolean settled) {
        Planner.Stage stage = !settled
                ? Planner.Stage.TYPING
                : script.isSingleSelect() && inputs.isOnlyUnnamed()
                        ? Planner.Stage.ONLY_STREAM
                        : Planner.Stage.BUILDING;
        Planner planner = locator.get(selection.select, () -> new Planner(selection, options, locator, stage));
        warnings.addAll(planner.warnings());
        return planner;
    }

    private Selection selection(Select select, Role role) {
        Scope scope = null;
        for (Select.From from : select.from()) {
            scope = new Scope(scope, from, locator.get(from, () -> rows(from.table())));
        }
        Selection selection = new Selection(select, Objects.requireNonNull(scope), role, locator);
        selections.add(selection);
        return selection;
    }

    private Rows rows(Table table) {
        if (!(table instanceof Table.View view)) {
            return inputs.read(((Table.Input) table).name());
        }
        ViewRows rows = found.get(view);
        if (rows == null) {
            Role role = view.branches().size() == 1 ? Role.VIEW : Role.BRANCH;
            List<Selection> branches = new ArrayList<>();
            for (Select branch : view.branches()) {
                branches.add(selection(branch, role));
            }
            rows = locator.get(view, () -> new ViewRows(view, branches, new Coercions(options.zone)));
            found.put(view, rows);
            views.add(rows);
        }
        return rows;
    }

    private boolean hasWindowWithinDay() {
        return selections.stream()
                .map(selection -> selection.select.window())
                .anyMatch(window -> window != null
                        && window.months() == null
                        && window.durations().stream().limit(1).anyMatch(size -> size.toDays() == 0));
    }
}
