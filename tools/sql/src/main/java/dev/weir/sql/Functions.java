package dev.weir.sql;

import static dev.weir.Expressions.literal;

import dev.weir.Expr;
import dev.weir.Expressions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions that are not aggregates. */
final class Functions {
    private static final List<String> SCALARS = List.of(
            "coalesce", "nullif", "abs", "round", "floor", "ceil", "ceiling", "lower", "upper", "substring", "substr");
    private static final Map<String, Scalar> TYPED = Stream.of(MathFunctions.ALL, TextFunctions.ALL, TimeFunctions.ALL)
            .flatMap(functions -> functions.entrySet().stream())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    private static final List<String> ALL = Stream.of(
                    SCALARS,
                    TYPED.keySet().stream().sorted().toList(),
                    AggregateCalls.FUNCTIONS,
                    OverCalls.FUNCTIONS,
                    WindowCall.FUNCTIONS)
            .flatMap(List::stream)
            .toList();

    private final Coercions as;
    private final Operators operators;

    Functions(Coercions as, Operators operators) {
        this.as = as;
        this.operators = operators;
    }

    static boolean exists(String function) {
        return ALL.contains(function);
    }

    static String unknown(String function) {
        if (function.matches("(?i)i?rate")) {
            return "there is no function " + function
                    + "; for a counter, sum increase(value) OVER (PARTITION BY series ORDER BY time)"
                    + " of a view over a window, and divide by its seconds";
        }
        return function.matches("(?i)(tumble|hop|session)_(start|end)")
                ? "there is no function " + function + "; select window_start or window_end"
                : "there is no function " + function + "; the nearest are " + Names.nearest(function, ALL);
    }

    static void checkArguments(Term.Call call, int least, int most) {
        int count = call.arguments().size();
        if (count < least || count > most) {
            throw new SqlException(call.function() + " takes " + (least == most ? least : least + " to " + most)
                    + (most == 1 ? " argument" : " arguments") + ", not " + count);
        }
    }

    /** Refuses a call that cannot work, whatever its arguments are. */
    static void check(Term.Call call) {
        if (WindowCall.FUNCTIONS.contains(call.function())) {
            throw new SqlException(
                    call.function() + " belongs in GROUP BY, on its own; select window_start and window_end");
        }
        if (OverCalls.FUNCTIONS.contains(call.function())) {
            throw new SqlException(call.function() + " needs a window, as in OVER (PARTITION BY k ORDER BY t)");
        }
        checkIsPlain(call);
        checkArguments(call);
    }

    static void checkIsPlain(Term.Call call) {
        if (call.distinct() || call.filter() != null) {
            throw new SqlException(call.function() + " is not an aggregate, so it takes neither DISTINCT nor FILTER");
        }
    }

    private static void checkArguments(Term.Call call) {
        switch (call.function()) {
            case "coalesce" -> checkArguments(call, 1, Limits.DEPTH);
            case "nullif" -> checkArguments(call, 2, 2);
            case "round" -> checkArguments(call, 1, 2);
            case "substring", "substr" -> checkArguments(call, 2, 3);
            default -> {
                Scalar typed = TYPED.get(call.function());
                checkArguments(call, typed == null ? 1 : typed.least(), typed == null ? 1 : typed.most());
            }
        }
    }

    Value apply(Term.Call call, List<Value> arguments) {
        String function = call.function();
        Scalar typed = TYPED.get(function);
        if (typed != null) {
            return new Value.Typed(typed.body().apply(new Scalar.Arguments(call, arguments, as)));
        }
        Value x = arguments.get(0);
        return switch (function) {
            case "coalesce" -> operators.coalesce(arguments);
            case "nullif" ->
                operators.apply(
                        Term.Operator.CASE,
                        List.of(operators.apply(Term.Operator.EQUAL, arguments), new Value.Null(), x));
            case "abs" -> numeric(x, Expressions::abs, Expressions::abs);
            case "floor" -> numeric(x, Expressions::floor, Expressions::floor);
            case "ceil", "ceiling" -> numeric(x, Expressions::ceil, Expressions::ceil);
            case "round" -> {
                Expr.OfInteger digits = integerAt(arguments, 1, 0);
                yield numeric(x, exact -> Expressions.round(exact, digits), real -> Expressions.round(real, digits));
            }
            case "lower" -> new Value.Typed(as.text(x).lower());
            case "upper" -> new Value.Typed(as.text(x).upper());
            case "substring", "substr" ->
                new Value.Typed(
                        as.text(x).substring(as.integer(arguments.get(1)), integerAt(arguments, 2, Integer.MAX_VALUE)));
            default -> throw new SqlException(unknown(function));
        };
    }

    private Expr.OfInteger integerAt(List<Value> arguments, int index, long otherwise) {
        return index < arguments.size() ? as.integer(arguments.get(index)) : literal(otherwise);
    }

    private Value numeric(
            Value x, Function<Expr.OfExact, Expr.OfDecimal> ofExact, UnaryOperator<Expr.OfDouble> ofDouble) {
        Expr.OfNumber number = as.number(x);
        return new Value.Typed(
                number instanceof Expr.OfExact exact ? ofExact.apply(exact) : ofDouble.apply(number.toDouble()));
    }
}
