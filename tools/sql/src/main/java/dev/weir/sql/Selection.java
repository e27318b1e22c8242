package dev.weir.sql;

import dev.weir.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A SELECT with its tables found and its stars written out. It is the same in every pass over the script. */
final class Selection {
    /** What becomes of a SELECT's rows. */
    enum Role {
        /** They go to an output. */
        RESULT,
        /** They go to an output, under the headings of a view. */
        COPIED_VIEW,
        VIEW,
        /** They are a part of a union, whose columns go by their places. */
        BRANCH
    }

    final Select select;
    final Scope scope;
    final Role role;
    /** Its columns, then those that {@link #passOn} has added. */
    final List<Select.Item> items = new ArrayList<>();
    /**
     * The sides whose columns a view's star passes on. Such a column is read only if a reader of the view asks for it.
     */
    final List<Scope> passedSides = new ArrayList<>();

    private final BitSet passedItems = new BitSet();
    private final Locator locator;

    Selection(Select select, Scope scope, Role role, Locator locator) {
        this.select = select;
        this.scope = scope;
        this.role = role;
        this.locator = locator;
        select.items().forEach(item -> locator.run(item.term(), () -> add(item)));
    }

    private void add(Select.Item item) {
        if (item.term() instanceof Term.Star star) {
            expand(star);
        } else if (item.term() instanceof Term.Name name && !item.aliased()) {
            items.add(new Select.Item(name, heading(name), false));
        } else {
            items.add(item);
        }
        if (items.size() > Schema.MAX_FIELDS) {
            throw item.term() instanceof Term.Star && scope.rows instanceof StreamRows stream
                    ? stream.tooManyColumns()
                    : Limits.tooManyColumns();
        }
    }

    /** The output name of a column. A result over one stream keeps it as written; elsewhere it loses its qualifier. */
    String heading(Term.Name name) {
        return role == Role.RESULT && scope.isOneStream() ? name.text() : scope.unqualified(name);
    }

    private void expand(Term.Star star) {
        List<Select.Item> columns = scope.expand(star);
        if (role == Role.VIEW && !select.aggregates()) {
            passedItems.set(items.size(), items.size() + columns.size());
            scope.sidesOf(star).stream()
                    .filter(side -> !passedSides.contains(side))
                    .forEach(passedSides::add);
        } else if (columns.isEmpty()) {
            throw new SqlException("* stands for the input's columns, and none is known yet; list the columns");
        }
        items.addAll(columns);
    }

    /** Whether the item is only there for a reader that asks for it. */
    boolean isPassed(int index) {
        return passedItems.get(index);
    }

    /** Adds a column that a star stands for but could not list, and gives its place. */
    int passOn(String name) {
        items.add(new Select.Item(scope.resolveAmong(passedSides, name), name, false));
        passedItems.set(items.size() - 1);
        return items.size() - 1;
    }

    /** Tells the streams which of their columns this SELECT takes for their time. */
    void nameTimes() {
        WindowCall window = select.window();
        if (window != null) {
            nameTime(scope, window.time(), TimeClue.WINDOW);
        }
        for (Scope side : scope.sides().subList(1, scope.sides().size())) {
            Select.Join join = side.join();
            join.conditions().forEach(condition -> locator.run(join, () -> nameTimesIn(condition, side)));
            if (join.isAsOf() && !join.using().isEmpty()) {
                Term.Name last = join.using().get(join.using().size() - 1);
                nameTime(side.left(), last, TimeClue.AS_OF);
                locator.run(last, () -> side.rows.nameTime(last.text(), TimeClue.AS_OF));
            }
            join.conditions().forEach(condition -> nameRoundedTimes(condition, side, List.of(), true));
        }
        for (int i = 0; i < items.size(); i++) {
            nameRoundedTimes(items.get(i).term(), scope, items.subList(0, i), !select.aggregates());
        }
        Stream.concat(Stream.ofNullable(select.where()), select.keys().stream())
                .forEach(term -> nameRoundedTimes(term, scope, items, true));
        Optional.ofNullable(select.qualify())
                .ifPresent(qualify -> nameRoundedTimes(qualify, scope, qualifyAliases(), false));
    }

    /**
     * Offers the ORDER BY of each OVER as the streams' time column. Call it last, since any other clue overrides it.
     */
    void nameOrderTimes() {
        for (int i = 0; i < items.size(); i++) {
            nameOrderTimes(items.get(i).term(), items.subList(0, i), !select.aggregates());
        }
        Optional.ofNullable(select.qualify()).ifPresent(qualify -> nameOrderTimes(qualify, qualifyAliases(), false));
    }

    private void nameOrderTimes(Term term, List<Select.Item> aliases, boolean perEvent) {
        Term along = term instanceof Term.Over over ? over.runsAlong() : null;
        if (along != null) {
            nameTimeOf(along, scope, aliases, perEvent, TimeClue.ORDER);
        }
        term.children().forEach(child -> nameOrderTimes(child, aliases, perEvent));
    }

    /** In QUALIFY an alias stands for its item, unless the rows that are tested have a column of that name. */
    List<Select.Item> qualifyAliases() {
        return items.stream()
                .map(item -> !select.aggregates() && scope.knows(new Term.Name(List.of(item.name())))
                        ? new Select.Item(item.term(), item.name(), false)
                        : item)
                .toList();
    }

    private void nameRoundedTimes(Term term, Scope among, List<Select.Item> aliases, boolean perEvent) {
        if (TimeFunctions.rounded(term) != null) {
            nameTimeOf(term, among, aliases, perEvent, TimeClue.ROUNDING);
        }
        for (Term child : term.children()) {
            nameRoundedTimes(child, among, aliases, perEvent || AggregateCalls.isAggregate(term));
        }
    }

    private void nameTimesIn(Term condition, Scope joined) {
        List<Term> operands = JoinConditions.ordered(condition);
        List<Term> columns = operands.stream().map(Selection::carried).toList();
        boolean asOf = joined.join().isAsOf();
        boolean comparesSides = columns.size() == 2
                && columns.get(0) instanceof Term.Name one
                && columns.get(1) instanceof Term.Name other
                && isOfRightSide(one, joined) != isOfRightSide(other, joined);
        if (comparesSides && JoinPlanner.needsTime(joined) && (asOf || !columns.equals(operands))) {
            columns.forEach(column -> nameTime(joined, column, asOf ? TimeClue.AS_OF : TimeClue.BOUND));
        }
    }

    private boolean isOfRightSide(Term.Name name, Scope joined) {
        return locator.get(name, () -> joined.sideOf(name)).equals(joined);
    }

    /** Passes a reader's clue about one of the columns on to the column that it carries. */
    void nameTimeOfItem(int index, TimeClue clue) {
        nameTimeOf(items.get(index).term(), scope, items.subList(0, index), true, clue);
    }

    private void nameTimeOf(Term term, Scope among, List<Select.Item> aliases, boolean perEvent, TimeClue clue) {
        Term column = carried(term);
        if (column instanceof Term.Name name) {
            if (select.window() != null && Compiler.bound(name) != null) {
                return;
            }
            int alias = among.knows(name) || (among.isOpenEnded() && perEvent)
                    ? -1
                    : Compiler.aliasIndex(name, aliases, among);
            if (alias >= 0) {
                nameTimeOfItem(alias, clue);
                return;
            }
        }
        nameTime(among, column, clue);
    }

    private void nameTime(Scope among, Term column, TimeClue clue) {
        locator.run(column, () -> among.nameTime(column, clue));
    }

    /** Finds the time column inside a term, by removing any shifts by a constant and any rounding down. */
    private static Term carried(Term term) {
        Term rounded = TimeFunctions.rounded(term);
        if (rounded != null) {
            return carried(rounded);
        }
        List<Term> operands = term.children();
        boolean adds = Term.Operator.ADD.isRootOf(term);
        if ((adds || Term.Operator.SUBTRACT.isRootOf(term)) && isDuration(operands.get(1))) {
            return carried(operands.get(0));
        }
        return adds && isDuration(operands.get(0)) ? carried(operands.get(1)) : term;
    }

    /** An INTERVAL, or text such as '5s' that is no number. */
    private static boolean isDuration(Term term) {
        if (Term.Operator.NEGATE.isRootOf(term)) {
            return isDuration(term.children().get(0));
        }
        return term instanceof Term.Literal literal
                && (literal.value() instanceof Duration
                        || (literal.value() instanceof String text && !NumericText.test(text)));
    }
}
