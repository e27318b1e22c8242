package dev.weir.sql.internal.syntax;

import dev.weir.sql.internal.syntax.Expression.Binary;
import dev.weir.sql.internal.syntax.Expression.Unary;
import java.util.ArrayList;
import java.util.List;

/** Reads operators by precedence climbing, and leaves what stands between them to an {@link OperandParser}. */
final class ExpressionParser {
    private static final String UNREADABLE =
            "the expression cannot be read here; complete it, or put its parts in brackets";

    private final Tokens tokens;
    private int nesting;
    private int depth;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Takes tokens for as long as they continue the expression. */
    Expression expression() {
        if (++nesting > SyntaxLimits.NESTING) {
            throw tokens.error(tokens.peek(), SyntaxLimits.TOO_NESTED);
        }
        Token first = tokens.peek();
        Expression expression = tighterThan(Precedence.NONE);
        // A chain such as a + b + c is read in a loop, but makes a tree as deep as the chain is long.
        if (--nesting == 0 && isDeeperThan(SyntaxLimits.DEPTH, expression)) {
            throw tokens.error(first, SyntaxLimits.TOO_DEEP);
        }
        return expression;
    }

    /** Reads {@code ORDER BY} and its keys, if it comes next. */
    List<SortKey> orderBy() {
        return tokens.accept("ORDER", "BY") ? tokens.takeList(this::sortKey) : List.of();
    }

    private SortKey sortKey() {
        Expression value = expression();
        boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
        boolean nullsFirst = !tokens.accept("NULLS", "LAST") && tokens.accept("NULLS", "FIRST");
        return new SortKey(value, descending, nullsFirst);
    }

    /** Reads an operand, and each following operator that binds more tightly than the floor. */
    private Expression tighterThan(Precedence floor) {
        if (++depth > SyntaxLimits.DEPTH) {
            throw tokens.error(tokens.peek(), SyntaxLimits.TOO_DEEP);
        }
        Expression left = prefixed(floor);
        Precedence previous = Precedence.NONE;
        while (Precedence.after(tokens.peek()).isTighterThan(floor)) {
            Precedence next = Precedence.after(tokens.peek());
            if (next == Precedence.COMPARISON && previous == Precedence.COMPARISON) {
                // Whoever writes 1 < v < 3 does not mean to compare a condition with 3.
                throw tokens.error(tokens.peek(), UNREADABLE);
            }
            left = extend(left, next);
            previous = next;
        }
        depth--;
        return left;
    }

    private Expression prefixed(Precedence floor) {
        int at = tokens.peek().start();
        if (tokens.accept("NOT")) {
            // As the operand of a tighter operator, as in a = NOT b IS NULL, it takes only the next value.
            Precedence reach = floor.isTighterThan(Precedence.NOT) ? Precedence.SIGN : Precedence.NOT;
            return new Unary(at, Unary.Operator.NOT, tighterThan(reach));
        } else if (tokens.accept("-")) {
            return new Unary(at, Unary.Operator.MINUS, tighterThan(Precedence.SIGN));
        } else if (tokens.accept("+")) {
            return new Unary(at, Unary.Operator.PLUS, tighterThan(Precedence.SIGN));
        }
        return new OperandParser(tokens, this).operand();
    }

    /** Reads the next operator and whatever it takes on its right. */
    private Expression extend(Expression left, Precedence precedence) {
        int at = tokens.peek().start();
        return switch (tokens.peek().keyword()) {
            case "OR" -> new Expression.Or(at, chain(left instanceof Expression.Or ? left.children() : List.of(left)));
            case "AND" ->
                new Expression.And(at, chain(left instanceof Expression.And ? left.children() : List.of(left)));
            case "IS" -> test(left);
            case "NOT", "BETWEEN", "IN", "LIKE" -> predicate(left);
            case "::" -> {
                tokens.take();
                yield new Expression.Cast(tokens.peek().start(), left, SqlType.read(tokens), false);
            }
            default -> new Binary(at, binaryOperator(tokens.take()), left, tighterThan(precedence));
        };
    }

    /** Reads a whole run of AND, or of OR, so that a long one makes no deep tree. */
    private List<Expression> chain(List<Expression> first) {
        Token operator = tokens.peek();
        List<Expression> operands = new ArrayList<>(first);
        while (tokens.accept(operator.keyword())) {
            operands.add(tighterThan(Precedence.after(operator)));
        }
        return List.copyOf(operands);
    }

    private Expression test(Expression value) {
        int at = tokens.take().start();
        boolean negated = tokens.accept("NOT");
        if (tokens.accept("DISTINCT", "FROM")) {
            Binary.Operator operator =
                    negated ? Binary.Operator.IS_NOT_DISTINCT_FROM : Binary.Operator.IS_DISTINCT_FROM;
            return new Binary(at, operator, value, tighterThan(Precedence.IS));
        } else if (tokens.accept("NULL")) {
            return new Unary(at, negated ? Unary.Operator.IS_NOT_NULL : Unary.Operator.IS_NULL, value);
        } else if (tokens.accept("TRUE")) {
            return new Unary(at, negated ? Unary.Operator.IS_NOT_TRUE : Unary.Operator.IS_TRUE, value);
        } else if (tokens.accept("FALSE")) {
            return new Unary(at, negated ? Unary.Operator.IS_NOT_FALSE : Unary.Operator.IS_FALSE, value);
        }
        throw tokens.accept("DISTINCT")
                ? tokens.unexpected("FROM")
                : tokens.unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
    }

    private Expression predicate(Expression value) {
        Token first = tokens.peek();
        boolean negated = tokens.accept("NOT");
        if (tokens.accept("BETWEEN")) {
            Expression low = tighterThan(Precedence.IS);
            if (!tokens.accept("AND")) {
                throw tokens.error(first, UNREADABLE);
            }
            return new Expression.Between(first.start(), negated, value, low, tighterThan(Precedence.IS));
        } else if (tokens.accept("IN")) {
            tokens.expect("(");
            List<Expression> choices = tokens.takeList(this::expression);
            tokens.expect(")");
            return new Expression.In(first.start(), negated, value, choices);
        } else if (tokens.accept("LIKE")) {
            Expression pattern = tighterThan(Precedence.COMPARISON);
            boolean escapes = tokens.peek(1).kind() == Token.Kind.STRING && tokens.accept("ESCAPE");
            return new Expression.Like(
                    first.start(),
                    negated,
                    value,
                    pattern,
                    escapes ? tokens.take().text() : "");
        }
        throw tokens.unexpected("IN, LIKE or BETWEEN");
    }

    private static Binary.Operator binaryOperator(Token symbol) {
        return switch (symbol.text()) {
            case "+" -> Binary.Operator.ADD;
            case "-" -> Binary.Operator.SUBTRACT;
            case "*" -> Binary.Operator.MULTIPLY;
            case "/" -> Binary.Operator.DIVIDE;
            case "%" -> Binary.Operator.MODULO;
            case "||" -> Binary.Operator.CONCAT;
            case "=", "==" -> Binary.Operator.EQUAL;
            case "<>", "!=" -> Binary.Operator.NOT_EQUAL;
            case "<" -> Binary.Operator.LESS;
            case "<=" -> Binary.Operator.LESS_OR_EQUAL;
            case ">" -> Binary.Operator.GREATER;
            case ">=" -> Binary.Operator.GREATER_OR_EQUAL;
            default -> throw new IllegalStateException(symbol.text() + " has a precedence but no operator");
        };
    }

    private static boolean isDeeperThan(int levels, Expression expression) {
        if (levels == 0) {
            return true;
        }
        for (Expression child : expression.children()) {
            if (isDeeperThan(levels - 1, child)) {
                return true;
            }
        }
        return false;
    }
}
