package dev.weir.sql.internal.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A cursor over a query's tokens. */
final class Tokens {
    private final SqlText sql;
    private final List<Token> tokens;
    private int next;

    Tokens(SqlText sql) {
        this.sql = sql;
        tokens = Lexer.tokens(sql);
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Token take() {
        Token token = peek();
        next++;
        return token;
    }

    /** Takes these keywords or symbols if they all come next. */
    boolean accept(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (!peek(i).is(keywords[i])) {
                return false;
            }
        }
        next += keywords.length;
        return true;
    }

    void expect(String keyword) {
        if (!accept(keyword)) {
            throw unexpected(keyword);
        }
    }

    /**
     * Takes a name and the steps that follow it: {@code .name}, and an array's element as {@code [0]} or {@code .0}.
     */
    List<String> takePath() {
        List<String> parts = new ArrayList<>(List.of(take().text()));
        while (true) {
            if (peek(1).isName() && accept(".")) {
                parts.add(take().text());
            } else if (accept("[")) {
                parts.add(Long.toString(takeWholeNumber()));
                expect("]");
            } else if (peek().kind() == Token.Kind.NUMBER && peek().text().matches("\\.\\d+")) {
                parts.add(take().text().substring(1));
            } else {
                return List.copyOf(parts);
            }
        }
    }

    String takeName() {
        if (!peek().isName()) {
            throw unexpected("a name");
        }
        return take().text();
    }

    /** Takes one or more elements with commas between them. */
    <T> List<T> takeList(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return List.copyOf(elements);
    }

    long takeWholeNumber() {
        if (peek().kind() != Token.Kind.NUMBER || !peek().text().matches("\\d{1,18}")) {
            throw unexpected("a whole number");
        }
        return Long.parseLong(take().text());
    }

    /** The text from this token to the last one taken. */
    String textSince(Token first) {
        return sql.text().substring(first.start(), peek(-1).end());
    }

    /** Refuses the next token: by name, if it starts something that other dialects have. */
    SyntaxException unexpected(String expected) {
        Token found = peek();
        String refusal = Unsupported.startedBy(found);
        if (refusal != null) {
            return error(found, refusal);
        }
        String shown = found.kind() == Token.Kind.END
                ? "the end of the query"
                : sql.text().substring(found.start(), Math.min(found.end(), found.start() + 40));
        return error(found, "expected " + expected + ", but found " + shown);
    }

    SyntaxException error(Token at, String problem) {
        return sql.error(at.start(), problem);
    }
}
