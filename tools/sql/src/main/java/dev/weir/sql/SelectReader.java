package dev.weir.sql;

import dev.weir.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of a query, and refuses whatever is left over. */
final class SelectReader {
    private static final Set<String> CLAUSES = Set.of("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT");

    private final Tokens tokens;
    private @Nullable WindowCall window;

    private SelectReader(Tokens tokens) {
        this.tokens = tokens;
    }

    static Select read(String text) {
        if (text.length() > Limits.TEXT_CHARS) {
            throw new SqlException("the query is too long: the most is " + Limits.TEXT_CHARS + " characters");
        }
        return new SelectReader(new Tokens(text)).select();
    }

    private Select select() {
        tokens.expect("SELECT");
        if (tokens.peek().is("TOP") && tokens.peek(1).kind() == Kind.NUMBER) {
            throw tokens.unexpected("a column");
        }
        List<Select.Item> items = list(this::item);
        Select.From from = tokens.accept("FROM") ? from() : new Select.From("", "");
        Term where = tokens.accept("WHERE") ? term() : null;
        List<Term> keys = tokens.accept("GROUP", "BY") ? keys() : List.of();
        Term having = tokens.accept("HAVING") ? term() : null;
        List<Select.Sort> order = tokens.accept("ORDER", "BY") ? list(this::sort) : List.of();
        Long limit = tokens.accept("LIMIT") ? tokens.takeWholeNumber() : null;
        end();
        return new Select(items, from, where, keys, window, having, order, limit);
    }

    private void end() {
        if (tokens.accept(";") && tokens.peek().kind() != Kind.END) {
            throw tokens.error(tokens.peek(), "a second statement is not supported; run one SELECT at a time");
        }
        if (CLAUSES.contains(tokens.peek().keyword())) {
            throw tokens.error(
                    tokens.peek(),
                    "the clauses come once each, in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT");
        }
        if (tokens.peek().kind() != Kind.END) {
            throw tokens.unexpected("an operator, a comma or the next clause");
        }
    }

    private Select.Item item() {
        if (tokens.accept("*")) {
            return new Select.Item(new Term.Star(), "*", false);
        }
        Token first = tokens.peek();
        Term term = term();
        String text = term instanceof Term.Name name ? name.text() : tokens.textSince(first);
        if (term instanceof Term.Name && tokens.peek().is(".") && tokens.peek(1).is("*")) {
            throw tokens.error(first, text + ".* is not supported; write * alone, or list the columns");
        }
        String alias = alias();
        return new Select.Item(term, alias != null ? alias : text, alias != null);
    }

    private @Nullable String alias() {
        if (tokens.accept("AS")) {
            if (!tokens.peek().isName() && tokens.peek().kind() != Kind.STRING) {
                throw tokens.unexpected("a name");
            }
            return tokens.take().text();
        }
        Token next = tokens.peek();
        boolean isAlias = next.isName() && !CLAUSES.contains(next.keyword()) && Unsupported.startedBy(next) == null;
        return isAlias ? tokens.take().text() : null;
    }

    private Select.From from() {
        Token first = tokens.peek();
        if (first.is("(")) {
            throw tokens.error(first, Unsupported.SUBQUERY);
        }
        if ((!first.isName() && first.kind() != Kind.STRING)
                || first.is("WHERE")
                || tokens.peek(1).is("BY")) {
            throw tokens.unexpected("a name");
        }
        String label = String.join(".", tokens.takePath());
        if (tokens.peek().is("(")) {
            throw tokens.error(first, Unsupported.TABLE_FUNCTION);
        }
        String alias = alias();
        if (tokens.peek().is(",")) {
            throw tokens.error(tokens.peek(), Unsupported.JOIN);
        }
        return new Select.From(label, alias != null ? alias : "");
    }

    private List<Term> keys() {
        List<Term> keys = new ArrayList<>();
        do {
            Token first = tokens.peek();
            if (first.is("ALL") || (first.is("GROUPING") && tokens.peek(1).is("SETS"))) {
                throw tokens.unexpected("a column");
            }
            Term key = term();
            if (!(key instanceof Term.Call call) || !WindowCall.FUNCTIONS.contains(call.function())) {
                keys.add(key);
            } else if (window == null) {
                window = WindowCall.of(call);
            } else {
                throw tokens.error(first, "a query has one window; use a second query for another");
            }
        } while (tokens.accept(","));
        return List.copyOf(keys);
    }

    private Select.Sort sort() {
        Term term = term();
        boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
        boolean nullsFirst = !tokens.accept("NULLS", "LAST") && tokens.accept("NULLS", "FIRST");
        return new Select.Sort(term, descending, nullsFirst);
    }

    private Term term() {
        Term term = TermReader.read(tokens);
        // Operators such as BETWEEN repeat an operand, so a short text can stand for a huge tree.
        int[] visited = {0};
        if (term.contains(part -> ++visited[0] > Limits.TERMS)) {
            throw Limits.tooLarge();
        }
        return term;
    }

    private <T> List<T> list(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (tokens.accept(","));
        return List.copyOf(elements);
    }
}
