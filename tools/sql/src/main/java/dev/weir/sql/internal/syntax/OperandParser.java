package dev.weir.sql.internal.syntax;

import dev.weir.sql.internal.syntax.Expression.Literal;
import dev.weir.sql.internal.syntax.Token.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads what operators work on: names, literals, calls, CASE, CAST and brackets. */
final class OperandParser {
    /** Few words are reserved, so that columns such as {@code end} and {@code order} need no quotes. */
    private static final Set<String> RESERVED = Set.of(
            "SELECT",
            "DISTINCT",
            "WHERE",
            "HAVING",
            "AS",
            "AND",
            "OR",
            "IS",
            "LIKE",
            "BETWEEN",
            "THEN",
            "ELSE",
            "FROM");

    private static final MathContext DECIMAL_DIGITS = new MathContext(38);

    private final Tokens tokens;
    private final ExpressionParser expressions;

    OperandParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    Expression operand() {
        Token first = tokens.peek();
        if (tokens.accept("(")) {
            Expression inner = expressions.expression();
            tokens.expect(")");
            return inner;
        } else if (tokens.accept("CASE")) {
            return choice(first);
        } else if (tokens.accept("CAST", "(") || tokens.accept("TRY_CAST", "(")) {
            return cast(first.is("TRY_CAST"));
        } else if (first.kind() == Kind.WORD && tokens.peek(1).is("(") && !RESERVED.contains(first.keyword())) {
            return call();
        }
        return leaf();
    }

    private Expression choice(Token first) {
        Expression subject = tokens.peek().is("WHEN") ? null : expressions.expression();
        List<Expression.Case.When> whens = new ArrayList<>();
        do {
            tokens.expect("WHEN");
            Expression test = expressions.expression();
            tokens.expect("THEN");
            whens.add(new Expression.Case.When(test, expressions.expression()));
        } while (tokens.peek().is("WHEN"));
        Expression otherwise = tokens.accept("ELSE") ? expressions.expression() : null;
        tokens.expect("END");
        return new Expression.Case(first.start(), subject, List.copyOf(whens), otherwise);
    }

    private Expression cast(boolean lenient) {
        Expression value = expressions.expression();
        tokens.expect("AS");
        Expression cast = new Expression.Cast(tokens.peek().start(), value, SqlType.read(tokens), lenient);
        tokens.expect(")");
        return cast;
    }

    private Expression call() {
        Token name = tokens.take();
        tokens.expect("(");
        boolean distinct = tokens.accept("DISTINCT");
        List<Expression> arguments = arguments(name);
        List<SortKey> orderBy = expressions.orderBy();
        // ROLLUP(k) looks like a call, whereas left and right are functions in most dialects.
        String refusal = name.is("LEFT") || name.is("RIGHT") ? null : Unsupported.startedBy(name);
        if (refusal != null) {
            throw tokens.error(name, refusal);
        }
        tokens.expect(")");
        Expression filter = null;
        if (tokens.accept("FILTER", "(")) {
            tokens.expect("WHERE");
            filter = expressions.expression();
            tokens.expect(")");
        }
        Expression.Call call = new Expression.Call(name.start(), name.text(), distinct, arguments, orderBy, filter);
        return tokens.accept("OVER")
                ? new Expression.Over(name.start(), call, new WindowParser(tokens, expressions).window())
                : call;
    }

    private List<Expression> arguments(Token function) {
        Token first = tokens.peek();
        if (first.is(")")) {
            return List.of();
        } else if (tokens.accept("*")) {
            return List.of(new Expression.Star(first.start(), List.of()));
        } else if (function.is("EXTRACT") && tokens.peek(1).is("FROM")) {
            String field = first.kind() == Kind.STRING ? tokens.take().text() : tokens.takeName();
            tokens.expect("FROM");
            return List.of(new Literal(first.start(), field), expressions.expression());
        }
        List<Expression> arguments = new ArrayList<>(tokens.takeList(expressions::expression));
        while (function.is("SUBSTRING") && (tokens.accept("FROM") || tokens.accept("FOR"))) {
            arguments.add(expressions.expression());
        }
        return List.copyOf(arguments);
    }

    private Expression leaf() {
        Token token = tokens.peek();
        int at = token.start();
        boolean beforeString = tokens.peek(1).kind() == Kind.STRING;
        if (token.kind() == Kind.STRING) {
            return new Literal(at, tokens.take().text());
        } else if (token.kind() == Kind.NUMBER) {
            return number(tokens.take());
        } else if (tokens.accept("NULL")) {
            return new Literal(at, null);
        } else if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
            return new Literal(at, token.is("TRUE"));
        } else if (beforeString && (tokens.accept("TIMESTAMP") || tokens.accept("DATE"))) {
            Token time = tokens.take();
            return new Expression.Cast(at, new Literal(time.start(), time.text()), SqlType.TIMESTAMP, false);
        } else if (beforeString && tokens.accept("TIME")) {
            Token time = tokens.take();
            return new Expression.Cast(at, new Literal(time.start(), time.text()), SqlType.TIME, false);
        } else if ((beforeString || tokens.peek(1).kind() == Kind.NUMBER) && tokens.accept("INTERVAL")) {
            return interval(tokens.take());
        } else if (!token.isName()
                || RESERVED.contains(token.keyword())
                || tokens.peek(1).is("BY")) {
            throw tokens.unexpected("a column or a value");
        }
        return new Expression.Name(at, tokens.takePath());
    }

    private Expression number(Token token) {
        if (token.text().matches("\\d{1,18}")) {
            return new Literal(token.start(), Long.parseLong(token.text()));
        }
        if (token.text().length() > 200 || token.text().matches(".*[eE][-+]?0*[1-9]\\d{3,}")) {
            throw tokens.error(token, "this number is out of range; use at most 38 digits and an exponent below 1000");
        }
        return new Literal(token.start(), new BigDecimal(token.text(), DECIMAL_DIGITS));
    }

    /** A bare number takes any word as its unit, so that a wrong unit is refused and never taken for an alias. */
    private Expression interval(Token amount) {
        Token next = tokens.peek();
        boolean needsUnit =
                amount.text().matches("[-+\\d. ]+") && !amount.text().equals("0");
        boolean isUnit = DurationUnits.nanos(next.keyword().toLowerCase(Locale.ROOT)) != 0;
        String unit = isUnit || (needsUnit && next.kind() == Kind.WORD)
                ? " " + tokens.take().text()
                : "";
        return new Expression.Interval(amount.start(), amount.text() + unit);
    }
}
