package dev.weir.sql.internal.syntax;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the windows of OVER. */
final class WindowParser {
    private static final Set<String> PARTS = Set.of("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    WindowParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    WindowSpec.Named definition() {
        int at = tokens.peek().start();
        String name = tokens.takeName();
        tokens.expect("AS");
        return new WindowSpec.Named(at, name, window());
    }

    /** A name, or a window in brackets. */
    WindowSpec window() {
        int at = tokens.peek().start();
        if (!tokens.accept("(")) {
            return new WindowSpec(at, tokens.takeName(), List.of(), List.of(), null);
        }
        String base = tokens.peek().isName() && !PARTS.contains(tokens.peek().keyword()) ? tokens.takeName() : null;
        List<Expression> partition =
                tokens.accept("PARTITION", "BY") ? tokens.takeList(expressions::expression) : List.of();
        WindowSpec window = new WindowSpec(at, base, partition, expressions.orderBy(), frame());
        if (tokens.peek().is("GROUPS") || tokens.peek().is("EXCLUDE")) {
            throw tokens.error(
                    tokens.peek(),
                    tokens.peek().keyword() + " is not supported; a frame is ROWS or RANGE, up to the current row");
        }
        tokens.expect(")");
        return window;
    }

    private WindowSpec.@Nullable Frame frame() {
        boolean rows = tokens.accept("ROWS");
        if (!rows && !tokens.accept("RANGE")) {
            return null;
        }
        boolean between = tokens.accept("BETWEEN");
        Expression start = bound();
        if (between) {
            tokens.expect("AND");
            Token end = tokens.peek();
            if (!(bound() instanceof Expression.Literal literal
                    && Long.valueOf(0).equals(literal.value()))) {
                throw tokens.error(
                        end, "a frame ends with CURRENT ROW; to leave that row out, aggregate lag(x) in place of x");
            }
        }
        return new WindowSpec.Frame(rows, start);
    }

    /** How far back it lies, or null for no limit. */
    private @Nullable Expression bound() {
        int at = tokens.peek().start();
        if (tokens.accept("CURRENT", "ROW")) {
            return new Expression.Literal(at, 0L);
        }
        Expression distance = tokens.accept("UNBOUNDED") ? null : expressions.expression();
        if (tokens.peek().is("FOLLOWING")) {
            throw tokens.error(
                    tokens.peek(),
                    "FOLLOWING is not supported, since a row would wait for ever; an ASOF JOIN with a TOLERANCE looks forward");
        }
        tokens.expect("PRECEDING");
        return distance;
    }
}
