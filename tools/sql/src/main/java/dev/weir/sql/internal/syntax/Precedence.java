package dev.weir.sql.internal.syntax;

/** How tightly an operator binds, from the loosest to the tightest. */
enum Precedence {
    /** Not an operator, so the expression ends here. */
    NONE,
    OR,
    AND,
    NOT,
    IS,
    /** Also BETWEEN, IN and LIKE. */
    COMPARISON,
    CONCAT,
    SUM,
    PRODUCT,
    SIGN,
    CAST;

    /** The precedence of a token that follows an operand. */
    static Precedence after(Token token) {
        return switch (token.keyword()) {
            case "OR" -> OR;
            case "AND" -> AND;
            case "IS" -> IS;
            case "=", "==", "<>", "!=", "<", "<=", ">", ">=", "NOT", "BETWEEN", "IN", "LIKE" -> COMPARISON;
            case "||" -> CONCAT;
            case "+", "-" -> SUM;
            case "*", "/", "%" -> PRODUCT;
            case "::" -> CAST;
            default -> NONE;
        };
    }

    boolean isTighterThan(Precedence other) {
        return compareTo(other) > 0;
    }
}
