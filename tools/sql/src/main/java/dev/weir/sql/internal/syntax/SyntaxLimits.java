package dev.weir.sql.internal.syntax;

/** How large a tree can be. Neither the parser nor code that recurses over its tree can then exhaust the stack. */
public final class SyntaxLimits {
    /** Operators on the way from an expression's root to a leaf. A list of AND, OR or IN counts once. */
    public static final int DEPTH = 250;

    public static final String TOO_DEEP = "the query is nested too deeply: an expression can chain at most " + DEPTH
            + " operators or WHENs; split it into several columns";

    static final int TEXT_CHARS = 1_000_000;
    /** Brackets, calls and CASEs inside each other; and, counted apart, queries inside each other. */
    static final int NESTING = 50;
    /** Joins in one statement. */
    static final int JOINS = 100;

    static final String TOO_LONG = "the query is too long: the most is " + TEXT_CHARS + " characters";
    static final String TOO_NESTED = "the query is nested too deeply: the most is " + NESTING + " levels; simplify it";
    static final String TOO_MANY_JOINS = "the query is too large: a statement can have at most " + JOINS + " joins";

    private SyntaxLimits() {}
}
