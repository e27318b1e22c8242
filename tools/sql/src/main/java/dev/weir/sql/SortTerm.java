package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.nullOf;
import static dev.weir.Expressions.orNull;

import dev.weir.Expr;
import dev.weir.sql.Value.Companions;
import java.util.List;

/** One of the engine's sort terms, of which a term of SQL can need several. */
record SortTerm(Expr by, boolean descending, boolean nullsFirst) {
    /** A column of no known type sorts numbers first, by value, and then text. It stays of no known type. */
    static List<SortTerm> of(Value value, boolean descending, boolean nullsFirst) {
        if (!(value instanceof Value.Untyped untyped)) {
            Expr by = value instanceof Value.TimeOfDay time ? time.nanos() : value.expr();
            return List.of(new SortTerm(by, descending, nullsFirst));
        }
        Expr.OfText text = untyped.expr();
        Companions json = untyped.companions();
        Expr.OfDecimal number = json != null ? json.number() : orNull(text.toDecimal());
        return List.of(
                new SortTerm(text.isNull(), nullsFirst, false),
                new SortTerm(number, descending, descending),
                new SortTerm(choose(number.isNull(), text, nullOf(text)), descending, false));
    }
}
