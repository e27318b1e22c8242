package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.nullOf;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.sql.Value.Companions;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The aggregate functions. */
final class AggregateCalls {
    static final String PREVIOUS = "previous";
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
            PREVIOUS);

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
     * Compiles any but {@code previous}.
     *
     * @param finish adds to a bare aggregate its filter, and whether it is the previous one
     */
    Value apply(Term.Call call, Function<Term, Value> compile, UnaryOperator<Expr> finish) {
        String function = call.function();
        if (call.distinct() && !function.equals("count")) {
            throw new SqlException(
                    function + "(DISTINCT x) is not supported; only count takes DISTINCT, or use --dedup");
        }
        boolean takesTwo = function.equals("wavg") || function.equals("approx_percentile");
        Functions.checkArguments(call, takesTwo ? 2 : 1, takesTwo || function.equals("approx_count_distinct") ? 2 : 1);
        if (function.equals("count") && !call.distinct() && call.arguments().get(0) instanceof Term.Star) {
            return new Value.Typed(finish.apply(Aggregates.count()));
        }
        Value x = compile.apply(call.arguments().get(0));
        if (function.equals("first") || function.equals("last")) {
            if (!scope.hasTime()) {
                throw new SqlException(function + " picks by the event's time, and this query has none; "
                        + (scope.isOneStream()
                                ? "name the time column with --time, or group by a window"
                                : "name the time column with --time, and select it in each view"));
            }
            return pick(
                    x, expr -> finish.apply(function.equals("first") ? Aggregates.first(expr) : Aggregates.last(expr)));
        }
        return new Value.Typed(finish.apply(bare(call, x, compile)));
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
            case "approx_percentile" ->
                Aggregates.approxPercentile(as.number(x), constant(call, "a quantile from 0 to 1, such as 0.99"));
            case "approx_count_distinct" -> approxCountDistinct(call, x.expr());
            default -> throw new SqlException(Functions.unknown(call.function()));
        };
    }

    private static Expr sum(Expr.OfNumber x) {
        return x instanceof Expr.OfExact exact ? Aggregates.sum(exact) : Aggregates.sum(x.toDouble());
    }

    private Expr ordered(Value x) {
        return x instanceof Value.Untyped ? as.number(x) : x.expr();
    }

    private static Expr approxCountDistinct(Term.Call call, Expr x) {
        if (call.arguments().size() == 1) {
            return Aggregates.approxCountDistinct(x);
        }
        double precision = constant(call, "a precision from 4 to 18");
        if (precision != Math.rint(precision)) {
            throw new SqlException("a sketch's precision is a whole number from 4 to 18, not " + precision);
        }
        return Aggregates.approxCountDistinct(x, (int) precision);
    }

    private static double constant(Term.Call call, String what) {
        if (call.arguments().get(1) instanceof Term.Literal literal && literal.value() instanceof Number number) {
            return number.doubleValue();
        }
        throw new SqlException("the second argument of " + call.function() + " is a constant: " + what);
    }

    private static Value pick(Value x, UnaryOperator<Expr> pick) {
        if (!(x instanceof Value.Untyped untyped)) {
            return new Value.Typed(pick.apply(x.expr()));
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

    /** Nulls are skipped, so the companion that is picked counts only if it is of the same event as the text. */
    private static Expr companion(Expr.OfText text, Expr companion, UnaryOperator<Expr> pick) {
        Expr.OfBoolean present = companion.isNull().not();
        Expr presentInPicked = pick.apply(choose(text.isNull(), nullOf(present), present));
        return choose(presentInPicked.toBoolean(), pick.apply(companion), nullOf(companion));
    }
}
