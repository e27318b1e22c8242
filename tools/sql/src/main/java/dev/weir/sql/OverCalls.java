package dev.weir.sql;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Over;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls with OVER. */
final class OverCalls {
    private static final List<String> RANKINGS = List.of("row_number", "rank", "dense_rank");

    /** Those that exist only with OVER. */
    static final List<String> FUNCTIONS = Stream.concat(RANKINGS.stream(), Stream.of("lag", "ema", "increase"))
            .toList();

    private final Coercions as;
    private final Operators operators;
    private final AggregateCalls aggregates;

    OverCalls(Coercions as, Operators operators, AggregateCalls aggregates) {
        this.as = as;
        this.operators = operators;
        this.aggregates = aggregates;
    }

    Value apply(Term.Over term, Function<Term, Value> compile) {
        Term.Call call = term.call();
        boolean isAggregate =
                AggregateCalls.isAggregate(call) && !call.function().equals(AggregateCalls.PREVIOUS);
        if (!isAggregate && !FUNCTIONS.contains(call.function())) {
            throw new SqlException(
                    call.function() + " takes no OVER; an aggregate does, as do " + String.join(", ", FUNCTIONS));
        }
        Over over = window(term, isAggregate, compile);
        if (isAggregate) {
            Term filter = call.filter();
            Expr.OfBoolean condition = filter == null ? null : as.condition(compile.apply(filter));
            return aggregates.apply(
                    call, compile, bare -> over.of(condition == null ? bare : Aggregates.filter(bare, condition)));
        }
        Functions.checkIsPlain(call);
        return switch (call.function()) {
            case "lag" -> lag(call, over, compile);
            case "ema" -> new Value.Typed(ema(call, over, compile));
            case "increase" -> new Value.Typed(increase(call, over, compile));
            default -> new Value.Typed(ranking(call, over));
        };
    }

    private Over window(Term.Over term, boolean isAggregate, Function<Term, Value> compile) {
        Over over = Over.partitionBy(term.partition().stream()
                .flatMap(key -> Value.keyParts(compile.apply(key)).stream())
                .toArray(Expr[]::new));
        boolean ranks = RANKINGS.contains(term.call().function());
        if (isAggregate && term.order().isEmpty() && term.frame() == Term.Over.Frame.NONE) {
            return over;
        } else if (ranks) {
            return ordered(over, term.order(), compile);
        }
        Term along = term.runsAlong();
        if (along == null || !(compile.apply(along).expr() instanceof Expr.OfTimestamp time)) {
            throw new SqlException(
                    term.call().function() + " runs along time here, so its OVER needs ORDER BY the time column,"
                            + " alone and ascending; only row_number, rank and dense_rank take any other order");
        }
        return isAggregate ? framed(over.orderBy(time), term) : over.orderBy(time);
    }

    /** With no order all rows tie, and so keep the order of their arrival. */
    private static Over ordered(Over over, List<Term.Sorted> order, Function<Term, Value> compile) {
        Over ordered = order.isEmpty() ? over.orderBy(Expressions.literal(0)) : over;
        for (Term.Sorted sorted : order) {
            for (SortTerm term : SortTerm.of(compile.apply(sorted.value()), sorted.descending(), sorted.nullsFirst())) {
                ordered = ordered.orderBy(term.by(), term.descending(), term.nullsFirst());
            }
        }
        return ordered;
    }

    private static Over framed(Over over, Term.Over term) {
        Term preceding = term.preceding();
        if (term.frame() == Term.Over.Frame.ROWS) {
            return preceding == null
                    ? over.rows()
                    : over.rows(Constants.whole(preceding, "the length of a frame of ROWS"));
        }
        return preceding == null ? over.range() : over.range(WindowCall.duration(preceding, "RANGE '10s' PRECEDING"));
    }

    private Value lag(Term.Call call, Over over, Function<Term, Value> compile) {
        Functions.checkArguments(call, 1, 3);
        List<Term> arguments = call.arguments();
        long rows = arguments.size() == 1 ? 1 : Constants.whole(arguments.get(1), "the second argument of lag");
        Value earlier = earlier(compile.apply(arguments.get(0)), over, rows);
        if (arguments.size() < 3) {
            return earlier;
        }
        Value exists = new Value.Typed(over.rowNumber().greaterThan(Expressions.literal(rows)));
        return operators.apply(Term.Operator.CASE, List.of(exists, earlier, compile.apply(arguments.get(2))));
    }

    private static Value earlier(Value x, Over over, long rows) {
        if (!(x instanceof Value.Untyped untyped)) {
            return TimesOfDay.like(x, over.lag(x.expr(), rows));
        }
        Value.Companions json = untyped.companions();
        return new Value.Untyped(
                over.lag(untyped.expr(), rows),
                untyped.need(),
                json == null ? null : new Value.Companions(over.lag(json.number(), rows), over.lag(json.bool(), rows)));
    }

    private Expr ema(Term.Call call, Over over, Function<Term, Value> compile) {
        Functions.checkArguments(call, 2, 2);
        Expr.OfNumber x = as.number(compile.apply(call.arguments().get(0)));
        Term weight = call.arguments().get(1);
        if (weight instanceof Term.Literal literal && !(literal.value() instanceof Number)) {
            return over.ema(x, WindowCall.duration(weight, "ema(x, '10s')"));
        }
        return over.ema(x, Constants.number(weight, "the alpha of an ema").doubleValue());
    }

    private Expr increase(Term.Call call, Over over, Function<Term, Value> compile) {
        Functions.checkArguments(call, 1, 1);
        Expr.OfNumber x = as.number(compile.apply(call.arguments().get(0)));
        return x instanceof Expr.OfExact exact ? over.increase(exact) : over.increase(x.toDouble());
    }

    private static Expr ranking(Term.Call call, Over over) {
        Functions.checkArguments(call, 0, 0);
        return switch (call.function()) {
            case "rank" -> over.rank();
            case "dense_rank" -> over.denseRank();
            default -> over.rowNumber();
        };
    }
}
