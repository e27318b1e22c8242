package dev.weir.sql;

/** How large a query can be, so that neither planning nor running it can exhaust a stack or the heap. */
final class Limits {
    static final int TEXT_CHARS = 1_000_000;
    /** Brackets, calls and CASEs inside each other. */
    static final int NESTING = 50;
    /** Operators on the way from an expression's root to a leaf. Each WHEN counts; lists of AND, OR and IN hardly do. */
    static final int DEPTH = 250;
    /** Operators and operands, counting each as often as it is evaluated. */
    static final int TERMS = 200_000;

    private Limits() {}

    static SqlException tooDeep() {
        return new SqlException("the query is nested too deeply: an expression can chain at most " + DEPTH
                + " operators or WHENs; split it into several columns");
    }

    static SqlException tooLarge() {
        return new SqlException("the query is too large: written out, it has more than " + TERMS
                + " operators and values; shorten its lists, or nest less");
    }
}
