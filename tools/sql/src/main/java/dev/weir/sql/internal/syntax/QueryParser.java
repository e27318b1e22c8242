package dev.weir.sql.internal.syntax;

import dev.weir.sql.internal.syntax.FromItem.Join;
import dev.weir.sql.internal.syntax.QueryExpression.Select;
import dev.weir.sql.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the queries of one statement. */
final class QueryParser {
    private static final Set<String> CLAUSES =
            Set.of("FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT");
    private static final Set<String> JOIN_STARTS = Set.of("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "ASOF");
    private static final Set<String> JOIN_CONDITIONS = Set.of("ON", "USING", "TOLERANCE");

    private final Tokens tokens;
    private final ExpressionParser expressions;
    private int nesting;
    private int joins;

    QueryParser(Tokens tokens) {
        this.tokens = tokens;
        expressions = new ExpressionParser(tokens);
    }

    QueryExpression query() {
        Token first = tokens.peek();
        if (++nesting > SyntaxLimits.NESTING) {
            throw tokens.error(first, SyntaxLimits.TOO_NESTED);
        }
        QueryExpression query = tokens.accept("WITH")
                ? new QueryExpression.With(first.start(), tokens.takeList(this::view), union())
                : union();
        nesting--;
        return query;
    }

    QueryExpression bracketed() {
        tokens.expect("(");
        QueryExpression query = query();
        tokens.expect(")");
        return query;
    }

    private View view() {
        Token first = tokens.peek();
        if (first.is("RECURSIVE") && !tokens.peek(1).is("AS")) {
            throw tokens.error(first, "WITH RECURSIVE is not supported; a view reads only the views before it");
        }
        String name = tokens.takeName();
        tokens.expect("AS");
        return new View(first.start(), name, bracketed());
    }

    private QueryExpression union() {
        QueryExpression first = branch(false);
        int at = tokens.peek().start();
        List<QueryExpression> branches = new ArrayList<>(List.of(first));
        while (tokens.accept("UNION", "ALL")) {
            branches.add(branch(true));
        }
        return branches.size() == 1 ? first : new QueryExpression.UnionAll(at, List.copyOf(branches));
    }

    private QueryExpression branch(boolean afterUnion) {
        if (tokens.peek().is("(")) {
            return bracketed();
        }
        Token first = tokens.peek();
        Select select = select();
        // In SQL these clauses belong to the whole union, so they must not end up in one of its branches.
        if ((afterUnion || tokens.peek().is("UNION")) && (!select.orderBy().isEmpty() || select.limit() != null)) {
            throw tokens.error(
                    first, "ORDER BY and LIMIT are not supported in a UNION; put them in a query that reads the union");
        }
        return select;
    }

    private Select select() {
        int at = tokens.peek().start();
        tokens.expect("SELECT");
        if (tokens.peek().is("TOP") && tokens.peek(1).kind() == Kind.NUMBER) {
            throw tokens.unexpected("a column");
        }
        List<Select.Item> items = tokens.takeList(this::item);
        FromItem from = tokens.accept("FROM") ? from() : null;
        Expression where = clause("WHERE");
        List<Expression> groupBy = tokens.accept("GROUP", "BY") ? tokens.takeList(this::key) : List.of();
        Expression fill = groupBy.isEmpty() ? null : clause("FILL");
        Expression having = clause("HAVING");
        List<WindowSpec.Named> windows = windows();
        Expression qualify = clause("QUALIFY");
        windows = windows.isEmpty() ? windows() : windows;
        List<SortKey> orderBy = expressions.orderBy();
        Long limit = tokens.accept("LIMIT") ? tokens.takeWholeNumber() : null;
        if (CLAUSES.contains(tokens.peek().keyword())) {
            throw tokens.error(
                    tokens.peek(),
                    "the clauses come once each, in the order SELECT, FROM, WHERE, GROUP BY, HAVING, WINDOW, QUALIFY, ORDER BY, LIMIT");
        }
        return new Select(at, items, from, where, groupBy, fill, having, windows, qualify, orderBy, limit);
    }

    private List<WindowSpec.Named> windows() {
        return tokens.accept("WINDOW") ? tokens.takeList(new WindowParser(tokens, expressions)::definition) : List.of();
    }

    private @Nullable Expression clause(String keyword) {
        return tokens.accept(keyword) ? expressions.expression() : null;
    }

    private Select.Item item() {
        Token first = tokens.peek();
        if (tokens.accept("*")) {
            return new Select.Item(new Expression.Star(first.start(), List.of()), "*", null);
        }
        Expression value = expressions.expression();
        if (first.isName() && value instanceof Expression.Name name && tokens.accept(".", "*")) {
            return new Select.Item(new Expression.Star(first.start(), name.parts()), tokens.textSince(first), null);
        }
        return new Select.Item(value, tokens.textSince(first), alias());
    }

    private Expression key() {
        if (tokens.peek().is("ALL")
                || (tokens.peek().is("GROUPING") && tokens.peek(1).is("SETS"))) {
            throw tokens.unexpected("a column");
        }
        return expressions.expression();
    }

    private FromItem from() {
        FromItem from = source(false);
        while (atJoin()) {
            from = join(from);
        }
        if (tokens.peek().is(",")) {
            throw tokens.error(tokens.peek(), Unsupported.JOIN);
        }
        return from;
    }

    private FromItem source(boolean joined) {
        Token first = tokens.peek();
        if (first.is("(")) {
            return new FromItem.Subquery(first.start(), bracketed(), sourceAlias(joined));
        }
        if ((!first.isName() && first.kind() != Kind.STRING)
                || first.is("WHERE")
                || tokens.peek(1).is("BY")) {
            throw tokens.unexpected("a name");
        }
        String name = String.join(".", tokens.takePath());
        if (tokens.peek().is("(")) {
            throw tokens.error(first, Unsupported.TABLE_FUNCTION);
        }
        return new FromItem.Named(first.start(), name, sourceAlias(joined));
    }

    /** LATEST is a keyword only where the rest of a join follows it. */
    private boolean atJoin() {
        return JOIN_STARTS.contains(
                tokens.peek(tokens.peek().is("LATEST") ? 1 : 0).keyword());
    }

    private FromItem join(FromItem left) {
        Token first = tokens.peek();
        if (++joins > SyntaxLimits.JOINS) {
            throw tokens.error(first, SyntaxLimits.TOO_MANY_JOINS);
        }
        Join.Match match = tokens.accept("ASOF")
                ? Join.Match.ASOF
                : tokens.accept("LATEST") ? Join.Match.LATEST : Join.Match.EVERY;
        Join.Type type = joinType();
        if (match != Join.Match.EVERY && (type == Join.Type.RIGHT || type == Join.Type.FULL)) {
            throw tokens.error(
                    first,
                    match + " " + type + " JOIN is not supported; use " + match + " JOIN or " + match + " LEFT JOIN");
        }
        tokens.expect("JOIN");
        FromItem right = source(true);
        Expression on = clause("ON");
        List<Expression.Name> using = on == null && tokens.accept("USING") ? using() : List.of();
        return new Join(first.start(), left, match, type, right, on, using, clause("TOLERANCE"));
    }

    private Join.Type joinType() {
        for (Join.Type outer : List.of(Join.Type.LEFT, Join.Type.RIGHT, Join.Type.FULL)) {
            if (tokens.accept(outer.name())) {
                tokens.accept("OUTER");
                return outer;
            }
        }
        tokens.accept("INNER");
        return Join.Type.INNER;
    }

    private List<Expression.Name> using() {
        tokens.expect("(");
        List<Expression.Name> names =
                tokens.takeList(() -> new Expression.Name(tokens.peek().start(), List.of(tokens.takeName())));
        tokens.expect(")");
        return names;
    }

    private @Nullable String sourceAlias(boolean joined) {
        return atJoin() || (joined && JOIN_CONDITIONS.contains(tokens.peek().keyword())) ? null : alias();
    }

    private @Nullable String alias() {
        if (tokens.accept("AS")) {
            return tokens.peek().kind() == Kind.STRING ? tokens.take().text() : tokens.takeName();
        }
        Token next = tokens.peek();
        boolean isKeyword = CLAUSES.contains(next.keyword()) || next.is("UNION") || Unsupported.startedBy(next) != null;
        return next.isName() && !isKeyword ? tokens.take().text() : null;
    }
}
