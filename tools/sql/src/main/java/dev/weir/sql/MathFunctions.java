package dev.weir.sql;

import static dev.weir.sql.Scalar.named;

import dev.weir.Expr;
import dev.weir.Expressions;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Roots, logarithms, powers and extremes. */
final class MathFunctions {
    static final Map<String, Scalar> ALL = Map.ofEntries(
            named("sqrt", 1, 1, of -> Expressions.sqrt(of.number(0))),
            named("ln", 1, 1, of -> Expressions.ln(of.number(0))),
            named("log10", 1, 1, of -> Expressions.log10(of.number(0))),
            named("exp", 1, 1, of -> Expressions.exp(of.number(0))),
            named("power", 2, 2, MathFunctions::power),
            named("pow", 2, 2, MathFunctions::power),
            named("sign", 1, 1, of -> Expressions.sign(of.number(0))),
            named("least", 1, Limits.DEPTH, of -> extreme(of, Expressions::least)),
            named("greatest", 1, Limits.DEPTH, of -> extreme(of, Expressions::greatest)));

    private MathFunctions() {}

    private static Expr power(Scalar.Arguments of) {
        return Expressions.power(of.number(0), of.number(1));
    }

    /** As in {@code min} and {@code max}, a column is a number unless something gives it another type. */
    private static Expr extreme(Scalar.Arguments of, BinaryOperator<Expr> better) {
        List<Value> values = of.values();
        boolean numbers = values.stream().anyMatch(Value.Untyped.class::isInstance)
                && values.stream().allMatch(MathFunctions::couldBeAnything);
        Function<Value, Expr> common = numbers ? of.as()::number : of.as().common(values);
        return values.stream().map(common).reduce(better).orElseThrow();
    }

    private static boolean couldBeAnything(Value value) {
        return value instanceof Value.Untyped
                || value instanceof Value.Null
                || (value instanceof Value.Quoted quoted && NumericText.test(quoted.text()));
    }
}
