package dev.weir.sql;

import dev.weir.Expr;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A function that takes from {@code least} to {@code most} arguments, and whose result has a type of its own. */
record Scalar(int least, int most, Function<Arguments, Expr> body) {
    static Map.Entry<String, Scalar> named(String name, int least, int most, Function<Arguments, Expr> body) {
        return Map.entry(name, new Scalar(least, most, body));
    }

    /** The arguments of one call, as written and as compiled. */
    record Arguments(Term.Call call, List<Value> values, Coercions as) {
        boolean has(int index) {
            return index < values.size();
        }

        Term term(int index) {
            return call.arguments().get(index);
        }

        Expr.OfNumber number(int index) {
            return as.number(values.get(index));
        }

        Expr.OfText text(int index) {
            return as.text(values.get(index));
        }

        Expr.OfTimestamp time(int index) {
            return as.time(values.get(index));
        }

        /** A constant in quotes. {@code what} describes it, for the refusal of anything else. */
        String quoted(int index, String what) {
            if (values.get(index) instanceof Value.Quoted quoted) {
                return quoted.text();
            }
            throw notConstant(index, what);
        }

        SqlException notConstant(int index, String what) {
            return new SqlException("argument " + (index + 1) + " of " + call.function() + " is a constant: " + what);
        }
    }
}
