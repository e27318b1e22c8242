package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.nullOf;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.sql.Value.Companions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The aggregate functions. */
final class AggregateCalls {
    static final String PREVIOUS = "previous";
    static final List<String> PICKS = List.of("first", "last");
    static final List<String> FUNCTIONS = List.of(
            "count",
            "sum",
            "min",
            "max",
            "avg",
            "wavg",
            "first",
            "last",
            "stddev",
            "stddev_samp",
            "stddev_pop",
            "variance",
            "var_samp",
            "var_pop",
            "approx_count_distinct",
            "approx_percentile",
            "distinct_sketch",
            "percentile_sketch",
            "merge_distinct",
            "merge_percentile",
            PREVIOUS);

    private static final String QUANTILE = "a quantile from 0 to 1, such as 0.99";
    private static final int DEFAULT_PRECISION = 12;

    private final Coercions as;
    private final Scope scope;

    AggregateCalls(Coercions as, Scope scope) {
        this.as = as;
        this.scope = scope;
    }

    static boolean isAggregate(Term term) {
        return term instanceof Term.Call call && FUNCTIONS.contains(call.function());
    }

    /**
     * Compiles any aggregate except {@code previous}.
     *
     * @param finish wraps the bare aggregate in its FILTER, and in any {@code previous} or OVER around it
     */
    Value apply(Term.Call call, Function<Term, Value> compile, UnaryOperator<Expr> finish) {
        String function = call.function();
        if (call.distinct() && !function.equals("count")) {
            throw new SqlException(
                    function + "(DISTINCT x) is not supported; only count takes DISTINCT, or use --dedup");
        }
        if (PICKS.contains(function)) {
            return firstOrLast(call, compile, finish);
        }
        boolean takesTwo =
                List.of("wavg", "approx_percentile", "merge_percentile").contains(function);
        boolean takesPrecision =
                List.of("approx_count_distinct", "distinct_sketch").contains(function);
        Functions.checkArguments(call, takesTwo ? 2 : 1, takesTwo || takesPrecision ? 2 : 1);
        if (function.equals("count") && !call.distinct() && call.arguments().get(0) instanceof Term.Star) {
            return new Value.Typed(finish.apply(Aggregates.count()));
        }
        Value x = compile.apply(call.arguments().get(0));
        Expr result = finish.apply(bare(call, x, compile));
        return function.equals("min") || function.equals("max") ? TimesOfDay.like(x, result) : new Value.Typed(result);
    }

    private Value firstOrLast(Term.Call call, Function<Term, Value> compile, UnaryOperator<Expr> finish) {
        String function = call.function();
        List<Term> arguments = call.arguments().stream()
                .filter(term -> !(term instanceof Term.Sorted))
                .toList();
        Functions.checkArguments(new Term.Call(function, arguments, false, null), 1, 1);
        Value x = compile.apply(arguments.get(0));
        List<SortTerm> order = new ArrayList<>();
        for (Term term : call.arguments()) {
            if (term instanceof Term.Sorted sorted) {
                order.addAll(SortTerm.of(compile.apply(sorted.value()), sorted.descending(), sorted.nullsFirst()));
            }
        }
        if (order.isEmpty() && !scope.hasTime()) {
            throw new SqlException(function + " picks by the event's time, and this query has none; "
                    + (scope.isOneStream()
                            ? "name the time column with --time, or group by a window"
                            : "name the time column with --time, and select it in each view"));
        }
        return pick(x, expr -> {
            Expr picked = function.equals("first") ? Aggregates.first(expr) : Aggregates.last(expr);
            for (SortTerm term : order) {
                picked = Aggregates.orderBy(picked, term.by(), term.descending(), term.nullsFirst());
            }
            return finish.apply(picked);
        });
    }

    private Expr bare(Term.Call call, Value x, Function<Term, Value> compile) {
        return switch (call.function()) {
            case "count" -> call.distinct() ? Aggregates.countDistinct(x.expr()) : Aggregates.count(x.expr());
            case "sum" -> sum(as.number(x));
            case "min" -> Aggregates.min(ordered(x));
            case "max" -> Aggregates.max(ordered(x));
            case "avg" -> Aggregates.avg(as.number(x));
            case "wavg" ->
                Aggregates.wavg(
                        as.number(x), as.number(compile.apply(call.arguments().get(1))));
            case "stddev", "stddev_samp" -> Aggregates.stddev(as.number(x));
            case "stddev_pop" -> Aggregates.stddevPop(as.number(x));
            case "variance", "var_samp" -> Aggregates.variance(as.number(x));
            case "var_pop" -> Aggregates.varPop(as.number(x));
            case "approx_percentile" -> Aggregates.approxPercentile(as.number(x), constant(call, QUANTILE));
            case "approx_count_distinct" -> Aggregates.approxCountDistinct(x.expr(), precision(call));
            case "distinct_sketch" -> Aggregates.distinctSketch(x.expr(), precision(call));
            case "percentile_sketch" -> Aggregates.percentileSketch(as.number(x));
            case "merge_distinct" -> Aggregates.mergeDistinct(as.text(x));
            case "merge_percentile" -> Aggregates.mergePercentile(as.text(x), constant(call, QUANTILE));
            default -> throw new SqlException(Functions.unknown(call.function()));
        };
    }

    private static Expr sum(Expr.OfNumber x) {
        return x instanceof Expr.OfExact exact ? Aggregates.sum(exact) : Aggregates.sum(x.toDouble());
    }

    private Expr ordered(Value x) {
        return x instanceof Value.Untyped ? as.number(x) : x.expr();
    }

    private static int precision(Term.Call call) {
        if (call.arguments().size() == 1) {
            return DEFAULT_PRECISION;
        }
        double precision = constant(call, "a precision from 4 to 18");
        if (precision != Math.rint(precision)) {
            throw new SqlException("a sketch's precision is a whole number from 4 to 18, not " + precision);
        }
        return (int) precision;
    }

    private static double constant(Term.Call call, String what) {
        if (call.arguments().get(1) instanceof Term.Literal literal && literal.value() instanceof Number number) {
            return number.doubleValue();
        }
        throw new SqlException("the second argument of " + call.function() + " is a constant: " + what);
    }

    private static Value pick(Value x, UnaryOperator<Expr> pick) {
        if (!(x instanceof Value.Untyped untyped)) {
            return TimesOfDay.like(x, pick.apply(x.expr()));
        }
        Expr.OfText text = untyped.expr();
        Companions all = untyped.companions();
        Companions picked = all == null
                ? null
                : new Companions(
                        companion(text, all.number(), pick).toDecimal(),
                        companion(text, all.bool(), pick).toBoolean());
        return new Value.Untyped(pick.apply(text).toText(), untyped.need(), picked);
    }

    /**
     * Picks a JSON value's number or boolean. The aggregate skips nulls, so it could pick the companion from another
     * event than the text. The result is therefore null unless the event whose text was picked has the companion.
     */
    private static Expr companion(Expr.OfText text, Expr companion, UnaryOperator<Expr> pick) {
        Expr.OfBoolean present = companion.isNull().not();
        Expr presentInPicked = pick.apply(choose(text.isNull(), nullOf(present), present));
        return choose(presentInPicked.toBoolean(), pick.apply(companion), nullOf(companion));
    }
}
