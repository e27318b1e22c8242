package dev.weir.formats.write;

import dev.weir.Expr;
import org.jspecify.annotations.Nullable;

/**
 * A column to write. The query must select each of its expressions.
 *
 * @param number written in place of the value in a row where it is not null, so that a JSON number stays a number
 * @param bool does the same for a JSON boolean
 */
public record Column(String name, Expr value, Expr.@Nullable OfDecimal number, Expr.@Nullable OfBoolean bool) {
    /** A column under the expression's own name. */
    public static Column of(Expr value) {
        return new Column(value.name(), value, null, null);
    }

    boolean holds(Expr expr) {
        return expr.equals(value) || expr.equals(number) || expr.equals(bool);
    }
}
