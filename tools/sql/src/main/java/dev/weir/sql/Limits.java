package dev.weir.sql;

import dev.weir.Schema;
import dev.weir.sql.internal.syntax.SyntaxLimits;

/** How large a query can be, so that neither planning nor running it can exhaust a stack or the heap. */
final class Limits {
    /**
     * Operators on the way from an expression's root to a leaf. Each WHEN counts; lists of AND, OR and IN hardly do.
     */
    static final int DEPTH = SyntaxLimits.DEPTH;
    /** Operators and operands, counting each as often as it is evaluated. */
    static final int TERMS = 200_000;

    /** A field that the query gives no type takes three of an event's fields: a text, a number and a boolean. */
    static final int UNTYPED_FIELDS = Schema.MAX_FIELDS / 3;

    /** Views that read each other in a chain. */
    static final int VIEW_DEPTH = 100;

    static final int SELECTS = 1_000;

    static final String TOO_MANY_VIEWS =
            "the query is nested too deeply: a chain of views is at most " + VIEW_DEPTH + " long; merge some of them";
    static final String TOO_MANY_SELECTS = "the query is too large: a script has at most " + SELECTS + " SELECTs";

    private Limits() {}

    static SqlException tooManyColumns() {
        return new SqlException("the query is too large: it can select at most " + Schema.MAX_FIELDS + " columns");
    }

    static SqlException tooManyUntypedFields() {
        return new SqlException("the query is too large: it can use at most " + UNTYPED_FIELDS
                + " fields of JSON or line protocol, also through *; name only the fields that you need");
    }

    static SqlException tooDeep() {
        return new SqlException(SyntaxLimits.TOO_DEEP);
    }

    static SqlException tooLarge() {
        return new SqlException("the query is too large: written out, it has more than " + TERMS
                + " operators and values; shorten its lists, or nest less");
    }
}
