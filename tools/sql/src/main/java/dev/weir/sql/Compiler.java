package dev.weir.sql;

import static dev.weir.Expressions.literal;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Expressions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives the names in a term their meaning, and so turns it into a value. */
final class Compiler {
    /**
     * Where a term stands.
     *
     * @param clause its name, for messages
     * @param perEvent whether the term sees one event, and not a group
     * @param aliases the selected columns that it can refer to
     * @param aliasesFirst whether an alias hides a column of its name
     */
    record Place(String clause, boolean perEvent, List<Select.Item> aliases, boolean aliasesFirst) {}

    /** How many times a comparison of two untyped values, or a choice between them, can hold an operand. */
    private static final int UNTYPED_COPIES = 4;

    private static final Place COLUMN = new Place("a column", true, List.of(), false);

    private final Scope scope;
    private final Sides sides;
    private final Locator locator;
    private final boolean windowed;
    private final Coercions as;
    private final Operators operators;
    private final Functions functions;
    private final AggregateCalls aggregates;
    private final OverCalls overs;
    private final Map<Term, Value> keysByTerm = new HashMap<>();
    private final Map<Expr, Value> keysByExpr = new HashMap<>();
    private int depth;
    private long size;

    Compiler(Scope scope, Sides sides, boolean windowed, Coercions as, Locator locator) {
        this.sides = sides;
        this.locator = locator;
        this.scope = scope;
        this.windowed = windowed;
        this.as = as;
        operators = new Operators(as, scope.isOneStream());
        functions = new Functions(as, operators);
        aggregates = new AggregateCalls(as, scope);
        overs = new OverCalls(as, operators, aggregates);
    }

    /** Declares a key of GROUP BY, so that later uses of the term compile to the group's value for it. */
    void declareKey(Term term, Value perEvent, Value perGroup) {
        keysByTerm.put(term, Value.Column.withoutText(perGroup));
        keysByExpr.put(perEvent.expr(), Value.Column.withoutText(perGroup));
    }

    Value compile(Term term, Place place) {
        // Each WHEN, and each argument of coalesce, compiles to one more level of nesting.
        boolean isCase = term instanceof Term.Operation operation && operation.operator() == Term.Operator.CASE;
        int levels = Math.max(
                1, isCase ? term.children().size() / 2 : term.children().size() - 1);
        depth += levels;
        if (depth > Limits.DEPTH) {
            throw Limits.tooDeep();
        }
        grow(1);
        Value key = place.perEvent() ? null : keysByTerm.get(term);
        try {
            return key != null ? key : convert(term, place);
        } catch (IllegalArgumentException refusal) {
            throw locator.locate(term, refusal);
        } finally {
            depth -= levels;
        }
    }

    private Value convert(Term term, Place place) {
        Term.Position time = scope.asComputedTime(term);
        if (time != null) {
            return convert(time, place);
        } else if (term instanceof Term.Name name) {
            return name(name, place);
        } else if (term instanceof Term.Position position) {
            return grouped(sides.value(position), place);
        } else if (term instanceof Term.Literal literal) {
            return constant(literal.value());
        } else if (term instanceof Term.Cast cast) {
            Value value = compile(cast.value(), place);
            return cast.lenient() ? as.tryCast(value, cast.type()) : as.cast(value, cast.type());
        } else if (term instanceof Term.Operation operation) {
            return operators.apply(operation.operator(), operands(term, place));
        } else if (term instanceof Term.Over over) {
            return over(over, place);
        } else if (term instanceof Term.Call call) {
            if (AggregateCalls.isAggregate(call)) {
                return aggregate(call, place, UnaryOperator.identity());
            }
            Functions.check(call);
            return functions.apply(call, operands(term, place));
        }
        throw new SqlException("* stands only in count(*), or alone in SELECT; name a column here");
    }

    private Value over(Term.Over over, Place place) {
        long before = size;
        Value value = overs.apply(over, part -> compile(part, place));
        // A value of no known type has several parts, each with a copy of the window.
        grow(value instanceof Value.Untyped ? (size - before) * UNTYPED_COPIES : 0);
        return value;
    }

    private List<Value> operands(Term term, Place place) {
        long before = size;
        List<Value> values = new ArrayList<>();
        for (Term child : term.children()) {
            values.add(compile(child, place));
        }
        if (values.stream().filter(value -> value instanceof Value.Untyped).count() > 1
                && term instanceof Term.Operation operation
                && operation.operator() != Term.Operator.CONCAT) {
            grow((size - before) * UNTYPED_COPIES);
        } else if (term instanceof Term.Call call && call.function().equals("nullif")) {
            grow(size - before);
        }
        return values;
    }

    private void grow(long terms) {
        size += terms;
        if (size > Limits.TERMS) {
            throw Limits.tooLarge();
        }
    }

    private Value name(Term.Name name, Place place) {
        boolean isColumn = scope.knows(name) || (scope.isOpenEnded() && place.perEvent());
        int alias = place.aliasesFirst() || !isColumn ? aliasIndex(name, place.aliases(), scope) : -1;
        if (alias >= 0) {
            List<Select.Item> earlier = place.aliases().subList(0, alias);
            return compile(
                    place.aliases().get(alias).term(), new Place(place.clause(), place.perEvent(), earlier, false));
        }
        Expr bound = bound(name);
        if (bound != null && (windowed ? !place.perEvent() || !scope.knows(name) : !isColumn)) {
            return new Value.Typed(bound);
        }
        return grouped(column(name), place);
    }

    /**
     * Compiles a column, even if an alias or a window's bound has its name, or an expression that computes the time.
     */
    Value column(Term column) {
        return convert(column instanceof Term.Name name ? scope.resolve(name) : column, COLUMN);
    }

    private Value grouped(Value column, Place place) {
        return place.perEvent() ? column : keysByExpr.getOrDefault(column.expr(), column);
    }

    /** The place of the selected column with this alias, or -1. A known column's exact name beats a loose match. */
    static int aliasIndex(Term.Name name, List<Select.Item> items, Scope scope) {
        List<String> names =
                items.stream().map(item -> item.aliased() ? item.name() : "").toList();
        int[] found = Names.matching(name.text(), names);
        if (found.length == 0 || !items.get(found[0]).aliased()) {
            return -1;
        }
        boolean exact = names.get(found[0]).equals(name.text());
        return exact || !(scope.isOpenEnded() && scope.knows(name)) ? found[0] : -1;
    }

    static @Nullable Expr bound(Term.Name name) {
        if (name.text().equalsIgnoreCase("window_start")) {
            return Expressions.windowStart();
        }
        return name.text().equalsIgnoreCase("window_end") ? Expressions.windowEnd() : null;
    }

    private Value aggregate(Term.Call call, Place place, UnaryOperator<Expr> outer) {
        if (place.perEvent()) {
            throw new SqlException(place.clause() + " sees one event at a time, so it cannot use " + call.function()
                    + "(); an aggregate belongs in SELECT or HAVING, and not inside another");
        }
        if (call.function().equals(AggregateCalls.PREVIOUS)) {
            return aggregate(argumentOfPrevious(call, place), place, Aggregates::previous);
        }
        Place inside = new Place("the argument of " + call.function(), true, place.aliases(), false);
        Term filter = call.filter();
        Expr.OfBoolean condition = filter == null ? null : as.condition(compile(filter, inside));
        return aggregates.apply(
                call,
                argument -> compile(argument, inside),
                bare -> outer.apply(condition == null ? bare : Aggregates.filter(bare, condition)));
    }

    private Term.Call argumentOfPrevious(Term.Call call, Place place) {
        Functions.checkArguments(call, 1, 1);
        Term argument = call.arguments().get(0);
        int alias = argument instanceof Term.Name name ? aliasIndex(name, place.aliases(), scope) : -1;
        Term target = alias >= 0 ? place.aliases().get(alias).term() : argument;
        if (call.distinct()
                || call.filter() != null
                || !(target instanceof Term.Call inner)
                || !AggregateCalls.isAggregate(inner)
                || inner.function().equals(AggregateCalls.PREVIOUS)) {
            throw new SqlException(
                    "previous takes one aggregate, with any FILTER inside it, as in previous(last(price))");
        }
        return inner;
    }

    private static Value constant(@Nullable Object value) {
        if (value instanceof String text) {
            return new Value.Quoted(text);
        } else if (value instanceof Duration duration) {
            return new Value.Interval(duration);
        } else if (value instanceof Period) {
            return new Value.MonthInterval();
        } else if (value instanceof Long whole) {
            return new Value.Typed(literal(whole.longValue()));
        } else if (value instanceof BigDecimal decimal) {
            return new Value.Typed(literal(decimal));
        } else if (value instanceof Boolean truth) {
            return new Value.Typed(literal(truth.booleanValue()));
        }
        return new Value.Null();
    }
}
